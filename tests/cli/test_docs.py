"""The manual's examples run as they are written."""

import re
import subprocess
import sys
from pathlib import Path

from pegwright.runs import run_episode
from pegwright.sim.arm_file import load_arm
from pegwright.sim.scene_file import load_scene

ROOT = Path(__file__).parents[2]


def block(page, language, number=0):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"))[number]


def test_the_readmes_tree_assembles(bench):
    assert run_episode(bench.write("mine.yaml", block("README.md", "yaml"))).success


def test_the_readmes_skill_is_the_example():
    assert block("README.md", "python") in (ROOT / "examples" / "touch_down.py").read_text("utf-8")


def test_the_scenes_and_the_arm_in_the_docs_load(bench):
    scene = load_scene(bench.write("mine.yaml", block("docs/scenes.md", "yaml")))
    assert (scene.part.clearance_mm, scene.noise.tracker_mm) == (0.2, 1)
    kit = load_scene(bench.write("kit.yaml", block("docs/parts.md", "yaml", 1)))
    assert list(kit.parts) == ["flange", "dowel"]
    assert len(load_arm(str(bench.write("arm.yaml", block("docs/arms.md", "yaml")))).joints) == 6


def test_the_part_in_the_docs_assembles(bench):
    assert run_episode("assemble", bench.write("mine.yaml", block("docs/parts.md", "yaml"))).success


def test_the_python_example_runs(bench):
    script = bench.write("mine.py", block("docs/skills.md", "python"))
    result = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert result.stdout.startswith("True")
    assert result.stdout.endswith("1.0\n")


def test_the_tutorial_goes_as_it_says(bench, pegwright, tmp_path):
    for number, name in enumerate(("mine", "sturdy", "dowel")):
        bench.write(f"{name}.yaml", block("docs/tutorial.md", "yaml", number))
    lines = re.findall(r"(?m)^pegwright (.*)", (ROOT / "docs" / "tutorial.md").read_text("utf-8"))
    results = {line: pegwright(*line.split()) for line in lines}
    assert [line for line, result in results.items() if result.returncode] == [lines[2]]
    assert "The hole had moved" in (tmp_path / "failed.html").read_text("utf-8")
    assert sum("Goal reached" in result.stdout for result in results.values()) == 3


def test_every_link_in_the_docs_leads_somewhere():
    for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")):
        for link, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text("utf-8")):
            target = page.parent / link if link else page
            assert target.exists(), (page.name, link)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
                slugs = [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
                assert anchor in slugs, (page.name, link, anchor)
