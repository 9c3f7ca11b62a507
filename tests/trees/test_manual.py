"""The examples on the pages about trees run as they are written."""

import re
import textwrap
from pathlib import Path

from pegwright.skills import NODES
from pegwright.trees import Control, Status, load, prepare
from pegwright.trees.export.drawing import draw_text

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"))


def test_the_yaml_and_the_xml_example_are_one_tree(write):
    as_yaml, as_xml = (
        prepare(write(f"t.{language}", blocks("trees.md", language)[0]), NODES)
        for language in ("yaml", "xml")
    )
    assert draw_text(as_yaml.root) == draw_text(as_xml.root)


def test_the_python_example_ticks(write, capsys):
    write("watch.yaml", re.search("`(trees: .*?)`", (DOCS / "trees.md").read_text("utf-8"))[1])
    exec(blocks("trees.md", "python")[0], {"__name__": __name__})
    assert capsys.readouterr().out == "Status.SUCCESS 1.0\n"


def test_the_example_scripts_draw_no_warning(write):
    steps = textwrap.indent(blocks("scripts.md", "yaml")[0], "    ")
    path = write("t.yaml", f"trees:\n Main:\n  Sequence:\n{steps}")
    assert prepare(path, NODES, supplied=["hole"]).warnings == []


def test_check_says_what_the_page_shows(write, errors):
    nodes = "\n  - Home\n  - Pick: {peg: {peg}, hieght: 40 mm}\n  - MoveBy: {z: 2 deg}"
    found = errors(write("job.yaml", f"trees:\n Main:\n  Sequence:{nodes}"), *NODES)
    assert "\n".join(found).splitlines() == blocks("tree-tools.md", "console")[0].splitlines()[1:]


def test_the_example_control_races_two_of_the_example_action(xml):
    defined, now = {"__name__": __name__, "Control": Control}, 0.0
    exec("\n".join(blocks("custom-nodes.md", "python")), defined)
    path = xml('<Race><Cure/><Cure duration="500 ms" finished_at="{t}"/></Race>')
    tree = load(path, [defined["Race"], defined["Cure"]], clock=lambda: now)
    while tree.tick_until_quiet() is Status.RUNNING:
        now += 0.25
    assert (tree.root.status, tree.blackboard["t"]) == (Status.SUCCESS, 0.5)
