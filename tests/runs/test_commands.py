"""What the commands on episodes say, and what they do to a user's files."""

import resource
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from pegwright.cli import run_options
from pegwright.cli.main import main
from pegwright.runs.recording import read_recording
from pegwright.sim.world import World

KEPT = ("kept.webm", "kept.mp4", "kept.mcap", "kept.json", "kept.html", "kept.yaml")
QUICK = "--scene paper --engine mujoco"
TREES = {
    "idle": "AlwaysSuccess",
    "nap": "Sleep: {msec: 100}",
    "lost": "Sequence: [Sleep: {msec: 50}, Policy: {model: none, goal: 0.5; 0; 0.1}]",
    "bug": "Script: {code: \"n := 'a' * 2\"}",
    "hold": "Sequence: [LocateHole: {pose: '{h}'}, LocatePeg: {pose: '{p}'}, Pick: {peg: '{p}'}, "
    "Align: {hole: '{h}'}, Insert: {hole: '{h}'}]",
}


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Gives the exit status and all that was printed, in a folder of a user's files."""
    folder = tmp_path / "mes données"
    folder.mkdir()
    monkeypatch.chdir(folder)
    for name in KEPT:
        Path(name).write_text("mine")
    for name, root in TREES.items():
        Path(f"{name}.yaml").write_text(f"trees:\n  Main:\n    {root}\n")
    shutil.copy(Path(__file__).parents[1] / "studio" / "sample-v1.mcap", "sample.mcap")

    def run(line):
        with pytest.raises(SystemExit) as ended:
            main(line.split())
        return ended.value.code, "".join(capsys.readouterr())

    return run


@contextmanager
def changing_no_file():
    def files():
        return {path: path.is_file() and path.read_bytes() for path in Path().iterdir()}

    before = files()
    yield
    assert files() == before


@contextmanager
def room_for(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("demo --video kept.webm", "kept.webm exists"),
        ("run nap.yaml --video kept.mp4", "kept.mp4 exists"),
        ("run nap.yaml --video new.webm --record kept.mcap", "kept.mcap exists"),
        ("eval nap.yaml --out kept.json", "kept.json exists"),
        ("report sample.mcap --out kept.html", "kept.html exists"),
        ("tune assemble --out kept.yaml", "kept.yaml exists"),
        ("run nap.yaml --video kept.json --force", "ends in .webm or .mp4"),
        ("run nap.yaml --video new.webm --record kept.json --force", "ends in .mcap"),
        ("run nap.yaml --record none/new.mcap", "there is no folder"),
        ("run nap.yaml --models . --record kept.mcap --force", "holds no models"),
        (f"run lost.yaml {QUICK} --record kept.mcap --force", "There is no model 'none'"),
        (f"eval lost.yaml {QUICK} --workers 1 --out kept.json --force", "There is no model"),
        ("eval nap.yaml --set k=caf\udce9 --out new.json", "not UTF-8"),
        ("eval nap.yaml --models . --episodes 2 --workers 1", "holds no models"),
        ("eval nap.yaml --episodes 0", "--episodes"),
        ("eval nap.yaml --workers 0", "--workers"),
        ("run nap.yaml --scene nowhere", "There is no scene 'nowhere'"),
        ("report none.mcap", "no such file"),
        ("report kept.json --force", "is not an evaluation"),
        ("report kept.mcap --force", "is not a recording"),
        ("report .", "holds no training curves"),
        ("report sample.mcap sample.mcap", "Only two of those can be compared"),
        ("report sample.mcap --out sample.mcap --force", "ends in .html"),
        ("replay kept.html", "is not a recording"),
        ("replay .", "Is a directory"),
        ("studio none.yaml", "no such file"),
        ("studio none.mcap", "cannot be read"),
        ("studio --scene none", "There is no scene"),
    ],
)
def test_bad_input_is_explained_and_changes_no_file(command, line, message):
    with changing_no_file():
        status, printed = command(line)
    assert (status, message in printed) == (2, True), printed


@pytest.mark.parametrize("display", ["", "not-a-display"])
def test_gui_without_a_display_points_to_the_studio(command, monkeypatch, display):
    monkeypatch.setenv("DISPLAY", display)
    status, printed = command("run nap.yaml --gui")
    assert (status, "needs a display" in printed, "pegwright studio" in printed) == (2, True, True)


def test_an_interrupted_run_leaves_the_old_video_and_recording(command, monkeypatch):
    def press_ctrl_c(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(World, "advance", press_ctrl_c)
    with changing_no_file():
        assert (
            command(f"run nap.yaml {QUICK} --video kept.mp4 --record kept.mcap --force")[0] == 130
        )


@pytest.mark.parametrize(
    "line",
    [
        f"run nap.yaml {QUICK} --video kept.mp4",
        f"run nap.yaml {QUICK} --video kept.webm",
        f"run nap.yaml {QUICK} --record kept.mcap",
        f"eval idle.yaml {QUICK} --episodes 30 --workers 1 --out kept.json",
        "report sample.mcap --out kept.html",
    ],
)
def test_a_full_disk_leaves_the_old_file(command, line):
    with changing_no_file(), room_for(6000):
        status, printed = command(f"{line} --force")
    assert (status, "cannot be written" in printed) == (2, True), printed


def test_a_run_that_ends_in_a_nodes_bug_replaces_the_recording_when_asked(command):
    assert command(f"run bug.yaml {QUICK} --record kept.mcap --force")[0] == 1
    assert read_recording("kept.mcap").verdict.status == "ERROR"


@pytest.mark.parametrize(
    ("line", "missing", "advice"),
    [
        (f"run idle.yaml {QUICK}", "the peg is not seated", "another purpose"),
        (f"eval hold.yaml {QUICK} --episodes 1", "the hand has not let go", "another purpose"),
        (
            "run assemble --scene kit --engine mujoco",
            "1 of the kit's 3 pegs seated (not plug, dowel)",
            "assemble-kit",
        ),
    ],
)
def test_a_false_success_is_explained(command, line, missing, advice):
    status, printed = command(line)
    assert (status, missing in printed, advice in printed) == (0, True, True), printed


def test_long_work_tells_a_log_file_how_far_it_is(monkeypatch, capsys):
    monkeypatch.setattr(run_options, "_LONGEST_SILENCE", 0)
    next(working := run_options.with_progress("ab", 2, "Letters"))
    assert capsys.readouterr().err == "Letters: 1 of 2\n"
    assert list(working) == ["b"]
