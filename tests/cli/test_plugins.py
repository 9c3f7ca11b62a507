"""Users' skills, as they arrive: from `new`, as files, as modules and by entry points."""

import json
import os
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from pegwright.cli.main import main
from pegwright.errors import InputError
from pegwright.runs import run_episode
from pegwright.runs.recording import read_recording
from pegwright.runs.recording.replay import replay
from pegwright.sim.engine import HAND_ON_HOLE
from pegwright.trees.plugins import import_plugin, load_plugins, plugin_modules

ROOT = Path(__file__).parents[2]
SHAKE = ROOT / "examples" / "shake"
QUICK = "--scene paper --engine mujoco"
WAIT = """\
from pegwright.skills import *
class Wait(Skill):
    def run(self):
        yield
"""


@pytest.fixture(autouse=True)
def folder(working_folder, monkeypatch):
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry])
    return working_folder


@pytest.fixture
def command(capsys):
    def run(line):
        with pytest.raises(SystemExit) as caught:
            main(line.split())
        return caught.value.code, "".join(capsys.readouterr())

    return run


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def install(name, entry_points, files=()):
    """Lays a package out as pip would."""
    lines = [
        line
        for group, points in entry_points.items()
        for line in (f"[{group}]", *(f"{key} = {value}" for key, value in points.items()))
    ]
    info = f"site/{name.replace('-', '_')}-1.dist-info"
    write(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
    write(f"{info}/entry_points.txt", "\n".join(lines))
    for file in files:
        shutil.copy(file, "site")
    sys.path.append(str(Path("site").resolve()))


@pytest.fixture
def shake():
    project = tomllib.loads((SHAKE / "pyproject.toml").read_text("utf-8"))["project"]
    install(project["name"], project["entry-points"], [SHAKE / "pegwright_shake.py"])
    shutil.copy(SHAKE / "shake.yaml", ".")


def docs_blocks(language):
    page = (ROOT / "docs" / "plugins.md").read_text("utf-8")
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def test_a_new_skill_runs_as_it_is_and_passes_its_own_test_without_mujoco(command):
    status, output = command("new skill TapTwice")
    source = Path("tap_twice.py").read_text("utf-8")
    assert (status, len(source.splitlines()) <= 16) == (0, True)
    status, output = command(re.search("Run it: +pegwright (.*)", output)[1])
    assert (status, "Tree: SUCCESS" in output) == (0, True)
    write("conftest.py", "import sys\nsys.modules.update(mujoco=None, torch=None)")
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"],
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    )
    assert "2 passed" in done.stdout, done.stdout


def test_the_new_skill_touches_the_block_twice(command):
    command("new skill TapTwice")
    touching = []

    def watch(_, world):
        touching.append("1" if world.sim.contacts[..., HAND_ON_HOLE].max() > 4 else "0")

    run_episode(
        "tap_twice.yaml", "paper", engine="mujoco", plugins=["tap_twice.py"], watchers=[watch]
    )
    assert re.fullmatch("0+1+0+1+0+", "".join(touching))


def test_new_writes_nothing_if_one_of_its_files_exists(command, folder):
    write("test_tap_twice.py", "precious")
    assert command("new skill TapTwice")[0] == 2
    assert [(p.name, p.read_text()) for p in folder.iterdir()] == [
        ("test_tap_twice.py", "precious")
    ]
    assert command("new skill TapTwice --force")[0] == 0


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("tap-twice", "such as TapTwice"),
        ("wipe_block", "such as WipeBlock"),
        ("../Up", "cannot name a skill"),
        ("Pick", "a node called Pick already"),
        ("Sleep", "a node called Sleep already"),
        ("Skill", "means something else"),
        ("Return", "means something else"),
        ("Select", "clash with the module select"),
        ("Numpy", "clash with the module numpy"),
    ],
)
def test_new_refuses_a_name_that_would_not_work(command, folder, name, message):
    status, output = command(f"new skill {name}")
    assert (status, message in output, list(folder.iterdir())) == (2, True, [])


@pytest.mark.parametrize("plugin", ["kit/wait.py", "kit.wait", "kit"])
def test_a_plugin_is_a_file_a_module_or_a_package(command, plugin):
    write("kit/wait.py", WAIT)
    write("kit/__init__.py", "from kit.wait import Wait")
    write("t.yaml", "trees: {T: Wait}")
    assert command("check t.yaml")[0] == 2
    assert command(f"check t.yaml --plugin {plugin}") == (0, "t.yaml: ok\n")


def test_an_installed_skill_is_in_check_nodes_the_palette_and_the_schema(command, shake):
    assert command("check shake.yaml") == (0, "shake.yaml: ok\n")
    assert "During: The peg is in the hand." in command("nodes Shake")[1]
    command("nodes --palette p.xml --schema s.json")
    assert '<Action ID="Shake">' in Path("p.xml").read_text("utf-8")
    schema = json.loads(Path("s.json").read_text("utf-8"))
    assert (
        "snagged"
        in schema["definitions"]["node"]["anyOf"][-1]["properties"]["Shake"]["description"]
    )


def test_an_installed_skill_is_recorded_and_replayed(command, shake, monkeypatch):
    assert "Goal reached" in command(f"run shake.yaml {QUICK} --record r.mcap")[1]
    assert "Shake" in [node.tag for node in read_recording("r.mcap").header.nodes]
    assert "matches the recording" in command("replay r.mcap")[1]
    monkeypatch.setenv("PEGWRIGHT_IGNORE_INSTALLED", "1")
    status, output = command("replay r.mcap")
    assert (status, "needs the nodes 'Shake'" in output) == (2, True)


def test_workers_get_installed_skills_and_named_modules(command, shake):
    write("wait.py", WAIT)
    write("t.yaml", "trees: {T: {Sequence: [Wait, Shake]}}")
    _, output = command(
        f"eval t.yaml {QUICK} --plugin wait --episodes 2 --workers 2 --seed 0 --json"
    )
    assert json.loads(output.splitlines()[0])["failures"] == {"too low": [0, 1]}


def test_the_example_packages_own_test_passes(shake):
    runpy.run_path(str(SHAKE / "test_shake.py"))["test_shake_keeps_the_contract"]()


def test_the_docs_show_the_template_and_the_example(command):
    command("new skill TapTwice")
    sources = [path.read_text("utf-8") for path in (Path("tap_twice.py"), *SHAKE.glob("*.*"))]
    for block in docs_blocks("python") + docs_blocks("toml"):
        assert any(block in source for source in sources), block


def test_one_file_that_arrives_in_three_ways_is_no_clash(shake):
    ways = ["site/pegwright_shake.py", "pegwright_shake"]
    assert len(plugin_modules(ways)) == 1
    nodes = [import_plugin("pegwright_shake").Shake]
    write("t.yaml", "trees: {T: Shake}")
    episode = run_episode("t.yaml", "paper", engine="mujoco", nodes=nodes, plugins=ways)
    assert episode.cause == "too low"


@pytest.mark.parametrize(
    ("tag", "message"),
    [
        ("Pick", r"Pick in \S*mine.py has the same name as a built-in node"),
        ("Shake", r"Shake in \S*pegwright_shake.py has the same name as Shake in \S*mine.py"),
    ],
)
def test_a_clash_of_names_gives_both_sides(command, shake, tag, message):
    write("mine.py", WAIT.replace("Wait", tag))
    status, output = command("check assemble --plugin mine.py")
    assert status == 2
    assert re.match(message, output)


@pytest.mark.parametrize(
    ("plugin", "source", "message"),
    [
        ("nonesuch", "", "nonesuch: no such plug-in"),
        ("kit.nonesuch", "", "kit.nonesuch: no such plug-in"),
        ("nonesuch.py", "", "nonesuch.py: no such plug-in"),
        ("x" * 300, "", "no such plug-in"),
        ("kit", "", "kit is a folder with no __init__.py"),
        ("kit.bad", "\nimport nonesuch", "bad.py:2: the plug-in raised ModuleNotFoundError"),
        ("kit.bad", "\n\ndef (", "bad.py:3: the plug-in raised SyntaxError"),
        ("kit/bad.py", "NODES = ['Wait']", "bad.py: NODES holds 'Wait'"),
        ("kit/bad.py", WAIT + "    name: str", "kit/bad.py:2: the plug-in raised TypeError: Wait"),
    ],
    ids=lambda text: text[:20],
)
def test_a_broken_plugin_is_named_with_its_cause(command, plugin, source, message):
    write("kit/bad.py", source)
    status, output = command(f"nodes --plugin {plugin}")
    assert (status, message in output, output.count("\n")) == (2, True, 1), output


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("rusty", "rusty.py:2: the plug-in raised ZeroDivisionError"),
        ("gone", "gone: no such plug-in"),
        ("rusty:Wait", "Write only 'rusty'"),
    ],
)
def test_a_broken_entry_point_names_its_package_and_a_way_out(
    command, monkeypatch, target, message
):
    write("site/rusty.py", "\n1 / 0")
    install("old-tools", {"pegwright.plugins": {"tools": target}})
    status, output = command("check assemble")
    assert (status, message in output) == (2, True)
    assert "entry point 'tools' of the installed package old-tools" in output
    monkeypatch.setenv(*re.search(r"set (\w+)=(\d)", output).groups())
    assert command("check assemble")[0] == 0


def test_a_skill_whose_run_is_misspelt_is_told_so_where_a_tree_uses_it(command):
    write("mine.py", WAIT.replace("Wait", "Dawdle").replace("def run", "def rum"))
    write("t.yaml", "trees: {T: Dawdle}")
    status, output = command("check t.yaml --plugin mine.py")
    assert (status, "mine.py cannot be a node until it defines run()" in output) == (2, True)


def test_a_palette_stands_in_for_installed_skills_too(command, shake):
    write("p.xml", '<root><TreeNodesModel><Action ID="Shake"/></TreeNodesModel></root>')
    write("t.yaml", "trees: {T: Shake}")
    assert command("check t.yaml --palette p.xml")[0] == 0
    assert "pegwright_shake" not in sys.modules


def test_no_tree_scene_or_recording_causes_an_import(command, folder):
    write("marker.py", f"open({str(folder / 'imported')!r}, 'w').close()\n{WAIT}")
    sys.path.insert(0, str(folder))
    trees = [
        "trees: {T: marker}",
        "trees: {T: marker.Wait}",
        "trees: {T: {Action: {ID: 'marker:Wait'}}}",
        "trees: {T: {SubTree: {ID: marker}}}",
        "trees: {T: !!python/name:marker.Wait ''}",
        "trees: {T: {Script: {code: \"x := __import__('marker')\"}}}",
        "trees: {T: {Policy: {model: marker.py, goal: 0.5; 0; 0.1}}}",
        "include: [marker.py]\ntrees: {T: Wait}",
        "plugins: [marker]\ntrees: {T: Wait}",
    ]
    for text in trees:
        write("t.yaml", text)
        assert command(f"run t.yaml {QUICK}")[0] == 2, text
    write("t.xml", '<root BTCPP_format="4"><include ros_pkg="marker" path="marker.py"/></root>')
    assert command("check t.xml")[0] == 2
    for text in (
        "extends: marker.py",
        "extends: paper\nplugins: [marker]",
        "extends: paper\npart: !!python/object/apply:marker.Wait []",
        "extends: paper\nsensor: !!python/module:marker ''",
    ):
        write("s.yaml", text)
        assert command("run assemble --scene s.yaml")[0] == 2, text

    write("wait.py", WAIT)
    write("t.yaml", "trees: {T: Wait}")
    command(f"run t.yaml {QUICK} --plugin wait.py --record r.mcap")
    recording = read_recording("r.mcap")
    recording.header.setting.plugins = ["marker", "marker.py"]
    recording.header.files["marker.py"] = Path("marker.py").read_text("utf-8")
    with pytest.raises(InputError, match=r"plug-ins 'marker', 'marker.py'\. Give .* --plugin"):
        replay(recording)
    assert replay(recording, plugins=["wait.py"]).departures == []

    assert not Path("imported").exists()
    load_plugins(["marker"])
    assert Path("imported").exists()  # so an import would have shown
