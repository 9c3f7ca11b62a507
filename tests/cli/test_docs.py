"""The manual's examples run as they are written."""

import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import cv2
import numpy as np
import pytest
from typer.main import get_command

from pegwright import models
from pegwright import yaml_settings as settings
from pegwright.cli.main import app_for
from pegwright.runs import run_episode
from pegwright.runs.recording import messages
from pegwright.sim import urdf
from pegwright.sim.arm_file import load_arm
from pegwright.sim.scene_file import load_scene
from pegwright.skills.compliant import laws
from pegwright.training import tables
from pegwright.training.photographs import read_labels
from pegwright.trees import limits
from pegwright.trees.files.reading import find_tree

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def commands_in(page):
    """The words after `pegwright`, on each line that starts with it."""
    lines = re.findall(r"(?m)^(?:\$ )?pegwright (.*)", page.read_text("utf-8"))
    return [shlex.split(line, comments=True) for line in lines]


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


def test_the_recordings_example_reads_the_push_of_the_insertion(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(block("docs/recordings.md", "python"), defined := {})
    assert 3 < max(defined["forces"]) < 40


def test_the_control_law_in_the_docs_moves_a_held_peg_towards_its_seat(bench):
    cells = bench.world(held=bench.hole.raised(0.005)).sim.cells
    given = {"cells": cells, "laws": laws, "seat": bench.hole.raised(-0.02)[None]}
    exec(block("docs/compliant-control.md", "python"), given)
    assert cells.command.motion[0, 2] < 0


def test_the_table_of_poses_in_the_docs_is_read(bench):
    bench.write("poses.csv", block("docs/perception.md", "text"))
    for name in ("001.jpg", "002.jpg"):
        cv2.imwrite(str(bench.folder / name), np.zeros((720, 1280, 3), np.uint8))
    assert len(read_labels(bench.folder, load_scene("camera"))) == 2


def test_the_tutorial_goes_as_it_says(bench, command, tmp_path):
    for number, name in enumerate(("mine", "sturdy", "dowel")):
        bench.write(f"{name}.yaml", block("docs/tutorial.md", "yaml", number))
    results = [command(*words) for words in commands_in(ROOT / "docs" / "tutorial.md")]
    assert [result.args[-1] for result in results if result.returncode] == ["failed.mcap"]
    assert "The hole had moved" in (tmp_path / "failed.html").read_text("utf-8")
    assert sum("Goal reached" in result.stdout for result in results) == 3

    typed, *shown = block("docs/recordings.md", "text").splitlines()
    printed = command(*typed.split()[2:]).stdout.splitlines()
    assert printed[:3] == shown[:3]
    assert re.sub(r"[\d.]+ s", "", printed[-1]) == re.sub(r"[\d.]+ s", "", shown[-1])


def test_every_command_line_in_the_docs_is_one_that_its_command_takes():
    """Many take minutes, so they are parsed, and the shipped files that they name are found."""
    lines = [words for page in PAGES for words in commands_in(page)]
    assert len(lines) > 50
    for name, *words in lines:
        given = get_command(app_for(name)).make_context(name, words).params
        for key, find in (("scene", load_scene), ("tree", find_tree)):
            if given.get(key) and "." not in given[key]:
                find(given[key])


def test_every_script_and_extra_that_the_docs_name_exists():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    paths = set(re.findall(r"\b(?:benchmarks|examples)/[\w/.-]*\w", text))
    assert [path for path in paths if not (ROOT / path).exists()] == []
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    named = set(re.findall(r"(?:\.\[|extra\s`)(\w+)", text))
    assert {"train"} <= named <= set(extras["optional-dependencies"])


@pytest.mark.parametrize(
    ("row", "limit"),
    [
        ("A tree", f"{limits.MAX_BYTES // 10**6} MB and {limits.MAX_NODES:,} nodes"),
        ("A scene", f"{settings.MAX_BYTES // 1000} kB, and {settings.MAX_VALUES:,} values"),
        ("A URDF", f"{urdf.MAX_BYTES // 10**6} MB and {urdf.MAX_JOINTS} joints"),
        ("A model", f"| {models.FORMAT} |"),
        ("A recording", f"| {messages.FORMAT} |"),
        ("A demonstration", f"{tables.MAX_BYTES // 10**6} MB"),
    ],
)
def test_the_table_of_formats_has_the_codes_limits(row, limit):
    page = (ROOT / "docs" / "formats.md").read_text("utf-8")
    assert limit in re.search(rf"(?m)^\| \[{row}\].*", page)[0]


def test_every_link_in_the_docs_leads_somewhere():
    for page in PAGES:
        for link, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text("utf-8")):
            target = page.parent / link if link else page
            assert target.exists(), (page.name, link)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
                slugs = [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
                assert anchor in slugs, (page.name, link, anchor)
