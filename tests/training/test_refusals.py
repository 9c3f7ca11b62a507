"""What the commands that train say to bad options, and to places that they must leave alone."""

from pathlib import Path

import pytest

SHOWN = Path(__file__).parents[2] / "examples" / "demonstrations" / "program-01.csv"
COMMANDS = {
    "pick": ("train", "policies"),
    "locate-close": ("train", "locate"),
    "contact-hmm": ("train-contact",),
    "sac": ("train-strategy", "sac"),
    "hmm": ("learn", "all", SHOWN),
    None: ("pictures",),
}


@pytest.mark.parametrize("words", COMMANDS.values(), ids=str)
@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--out", "mine", "--scene", "kit"), "a kit of flange, plug, dowel"),
        (("--out", "notes.txt"), "notes.txt"),
        (("--out", "x" * 300), "name too long"),
    ],
    ids=["kit", "file", "long name"],
)
def test_a_kit_or_an_impossible_folder_is_refused(command, tmp_path, words, options, message):
    (tmp_path / "notes.txt").write_text("mine")
    result = command(*words, *options)
    assert (result.returncode, message in result.stderr) == (2, True)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("notes.txt", "mine")]


@pytest.mark.parametrize("model", [model for model in COMMANDS if model])
def test_a_folder_that_the_command_did_not_make_stops_it_before_any_work(command, tmp_path, model):
    (tmp_path / model).mkdir()
    result = command(*COMMANDS[model], "--out", ".")
    assert (result.returncode, f"{model} exists already" in result.stderr) == (2, True)
    assert list(tmp_path.rglob("*")) == [tmp_path / model]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train pick --pictures .", "--pictures is only for"),
        ("train pick --layouts 9", "--layouts is only for"),
        ("train locate --cells 9", "--cells is only for"),
        ("train policies --from pick", "--from is only for"),
        ("train locate --pictures nowhere", "nowhere: cannot be read as a folder"),
        ("train-strategy ddpg", "'residual', 'residual-demos', 'sac', 'dqn'"),
        ("train-contact --seed 999990", "lower --seed"),
    ],
)
def test_an_option_that_cannot_be_followed_is_refused(command, tmp_path, line, message):
    result = command(*line.split(), "--out", "mine")
    assert (result.returncode, message in result.stderr) == (2, True)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("looks_at", ["[0.5, 1, 0]", "[1.725, 0.395, 1.82]"], ids=["aside", "away"])
def test_a_camera_that_misses_the_parts_takes_no_pictures(command, bench, looks_at):
    scene = bench.write("mine.yaml", f"extends: camera\ncamera: {{looks_at: {looks_at}}}")
    assert "does not see (0.5, 0.0)" in command("pictures", "--scene", scene, "--out", "m").stderr
