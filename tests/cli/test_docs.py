"""The manual's examples run as they are written."""

import re
import subprocess
import sys
from pathlib import Path

from pegwright.runs import run_episode
from pegwright.sim.scene_file import load_scene

ROOT = Path(__file__).parents[2]


def block(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)[1]


def test_the_readmes_tree_assembles(bench):
    assert run_episode(bench.write("mine.yaml", block("README.md", "yaml"))).success


def test_the_readmes_skill_is_the_example():
    assert block("README.md", "python") in (ROOT / "examples" / "touch_down.py").read_text("utf-8")


def test_the_scene_in_the_docs_loads(bench):
    assert len(load_scene(bench.write("mine.yaml", block("docs/scenes.md", "yaml"))).part.pins) == 3


def test_the_python_example_runs(bench):
    script = bench.write("mine.py", block("docs/skills.md", "python"))
    result = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert result.stdout.startswith("True")
    assert result.stdout.endswith("1.0\n")
