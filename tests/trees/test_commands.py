import errno
import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest
import yaml

from pegwright.cli.main import main
from pegwright.trees.plugins import PluginError, load_plugins

PLUGIN = '''
    import enum
    from typing import Annotated
    from pegwright.trees import Action, Condition, Out, Status, Unit

    class Speed(enum.Enum):
        SLOW = 1

    class Base(Action):
        pass

    class Nudge(Base):
        """Pushes a little."""

        distance: Annotated[float, Unit("m")] = 0.002
        """How far <to> push."""
        times: int
        moved: Out[float]

        def update(self):
            return Status.SUCCESS
    '''
PALETTE = """<root BTCPP_format="4"><TreeNodesModel>
    <Control ID="Pipeline"/>
    <Action ID="Plan">
      <input_port name="goal" type="geometry::Pose"/>
      <input_port name="tries" type="unsigned int" default="3"/>
      <output_port name="path" type="std::vector<geometry::Pose>"/>
    </Action>
    <Condition ID="Near"><input_port name="metres" type="double"/></Condition>
    </TreeNodesModel></root>"""


@pytest.fixture
def pegwright(capsys):
    """Runs a command, and gives its exit status, output and error output."""

    def run(command):
        with pytest.raises(SystemExit) as caught:
            main(command.split())
        return caught.value.code, *capsys.readouterr()

    return run


def test_help_imports_no_command():
    code = """if True:
        import atexit, sys
        atexit.register(lambda: print(sorted({"typer", "py_trees"} & set(sys.modules))))
        import pegwright.cli.main as cli; cli.main(["--help"])"""
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "eval-locate" in output
    assert output.endswith("[]\n")


def test_an_unknown_command_is_bad_input(pegwright):
    status, _, error = pegwright("chekc")
    assert (status, "Did you mean 'check'?" in error) == (2, True)


def test_check_goes_through_every_file(pegwright, write):
    write("good.yaml", "trees: {Main: {Sleep: {msec: {t}}}}")
    write("bad.yaml", "trees: {Main: Slep}")
    status, output, error = pegwright("check bad.yaml good.yaml")
    assert (status, output) == (2, "good.yaml: ok, 1 warning\n")
    assert "bad.yaml:1: unknown node 'Slep'" in error
    assert pegwright("check good.yaml")[0] == 0
    assert pegwright("check good.yaml --set t=2s") == (0, "good.yaml: ok\n", "")
    assert pegwright("check good.yaml --set t=2mm")[0] == 2
    assert "write KEY=VALUE" in pegwright("check good.yaml --set t")[2]


def test_a_palette_stands_in_for_classes(pegwright, write, xml):
    write("palette.xml", PALETTE)
    xml('<Pipeline><Plan goal="1;2;3" path="{path}"/><Near/></Pipeline>')
    assert pegwright("check t.xml --palette palette.xml") == (0, "t.xml: ok\n", "")
    xml('<Pipeline><Plan tries="-1" path="{p}"/>\n<Near metres="{p}" meters="1"/></Pipeline>')
    status, _, error = pegwright("check t.xml --palette palette.xml")
    assert status == 2
    assert "t.xml:1: Plan, port 'tries': '-1' is out of range" in error
    assert "t.xml:2: Near has no port 'meters'" in error
    assert "{p} is float here, but std::vector<geometry::Pose>" in error


def test_a_written_palette_checks_what_the_classes_would(pegwright, write, xml):
    write("mine.py", PLUGIN)
    assert pegwright("nodes --plugin mine.py --palette p.xml")[0] == 0
    distance, _, moved = ElementTree.parse("p.xml").find(".//Action[@ID='Nudge']")
    assert distance.attrib == {"name": "distance", "type": "double", "default": "0.002"}
    assert (distance.text, moved.tag) == ("[m] How far <to> push.", "output_port")
    assert pegwright(f"""check {xml('<Nudge distance="5 mm"/>')} --palette p.xml""")[0] == 0
    assert pegwright(f"""check {xml('<Nudge distance="5 N"/>')} --palette p.xml""")[0] == 2


def test_nodes_lists_ports_units_and_defaults(pegwright, write):
    write("mine.py", PLUGIN)
    output = " ".join(pegwright("nodes Nudge --plugin mine.py")[1].split())
    assert "Nudge Pushes a little. distance: float [m], default 0.002 How far <to> push." in output
    assert "times: int, required moved: out float" in output


@pytest.mark.parametrize(
    ("node", "is_valid"),
    [
        ("Sequence: [AlwaysSuccess, Nudge: {times: 2, distance: 5 mm, moved: {m}}]", True),
        ("Repeat: {num_cycles: '{n}', _skipIf: a < 1, children: [SubTree: {ID: T, x: 1}]}", True),
        ("Sequence: [Nudge]", False),
        ("Nudge: {times: 2, distanse: 1}", False),
        ("Nudge: {times: often}", False),
        ("Inverter: [AlwaysSuccess, AlwaysSuccess]", False),
        ("Nuge: {times: 2}", False),
    ],
)
def test_the_schema_tells_good_yaml_from_bad(pegwright, write, node, is_valid):
    write("mine.py", PLUGIN)
    pegwright("nodes --plugin mine.py --schema s.json")
    validator = jsonschema.Draft7Validator(json.loads(Path("s.json").read_text(encoding="utf-8")))
    assert validator.is_valid({"trees": {"Main": yaml.safe_load(node)}}) == is_valid


def test_the_node_reference_is_current(pegwright, write):
    pegwright("nodes --markdown nodes.md")
    published = Path(__file__).parents[2] / "docs" / "nodes.md"
    assert published.read_bytes() == Path("nodes.md").read_bytes(), (
        "Run: pegwright nodes --markdown docs/nodes.md --force"
    )


def test_show_draws_subtrees_and_keeps_names_as_text(pegwright, xml):
    body = '<Sequence name="&lt;b&gt;[red]"><SubTree ID="T"/><Sleep msec="5"/></Sequence>'
    xml(body, T="<AlwaysSuccess/>")
    assert pegwright("show t.xml")[1].splitlines() == [
        'Sequence "<b>[red]"',
        "├─ SubTree T",
        "│  └─ AlwaysSuccess",
        "└─ Sleep  msec=5",
    ]
    pegwright("show t.xml --svg t.svg")
    texts = [text.text for text in ElementTree.parse("t.svg").findall("{*}text")]
    assert texts == ['Sequence "<b>[red]"', "SubTree T", "AlwaysSuccess", "Sleep", "msec=5"]


@pytest.mark.parametrize("command", ["convert t.xml", "show t.xml --svg", "nodes --schema"])
def test_no_command_replaces_a_file_unasked(pegwright, write, xml, command):
    xml("<AlwaysSuccess/>")
    precious = Path(write("mine.yaml", "precious"))
    assert (pegwright(f"{command} mine.yaml")[0], precious.read_text()) == (2, "precious")
    assert pegwright(f"{command} mine.yaml --force")[0] == 0
    assert precious.read_text() != "precious"


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("folder", "is a folder"),
        ("nowhere/a.md", "there is no folder nowhere"),
        ("x" * 300, "cannot be written"),
        ("first.xml", "the same file"),
    ],
    ids=lambda value: value[:20],
)
def test_nothing_is_written_unless_every_output_can_be(pegwright, write, target, message):
    write("folder/file", "")
    status, _, error = pegwright(f"nodes --palette first.xml --markdown {target} --force")
    assert (status, message in error, Path("first.xml").exists()) == (2, True, False)


def test_a_full_disk_leaves_the_old_file_whole(pegwright, write, monkeypatch):
    def fill_up(path, data):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    precious = Path(write("mine.xml", "precious"))
    monkeypatch.setattr(Path, "write_bytes", fill_up)
    status, _, error = pegwright("convert assemble mine.xml --force")
    assert (status, error) == (2, "mine.xml: cannot be written: No space left on device.\n")
    assert (precious.read_text(), list(Path().iterdir())) == ("precious", [precious])


def test_a_plugin_gives_its_own_concrete_classes_once(write):
    write("mine.py", PLUGIN)
    assert [cls.__name__ for cls in load_plugins(["mine.py", "./mine.py"])] == ["Speed", "Nudge"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1\nimport nonesuch", "bad.py:2: the plug-in raised ModuleNotFoundError"),
        ("\n\ndef (", "bad.py:3: the plug-in raised SyntaxError"),
        ("raise SystemExit(0)", "bad.py:1: the plug-in raised SystemExit"),
    ],
)
def test_a_broken_plugin_is_named_with_its_line(write, source, message):
    with pytest.raises(PluginError, match=message):
        load_plugins([write("bad.py", source)])


def test_two_plugins_cannot_define_one_name(pegwright, write):
    write("a.py", PLUGIN)
    write("b.py", PLUGIN)
    status, _, error = pegwright("nodes --plugin a.py --plugin b.py")
    assert (status, "b.py has the same name as Nudge in" in error) == (2, True)
