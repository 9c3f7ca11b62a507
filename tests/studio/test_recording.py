"""What a recording holds, and replaying it."""

import hashlib
import signal
from pathlib import Path

import numpy as np
import py_trees
import pytest

from pegwright.errors import InputError
from pegwright.runs import Experiment, Runner
from pegwright.runs.pushing import Pusher
from pegwright.runs.recording import read_recording, record_episode
from pegwright.runs.recording.messages import (
    Command,
    Estimate,
    Models,
    NodeChange,
    Picture,
    State,
    Write,
)
from pegwright.runs.recording.replay import replay
from pegwright.studio.findings import summarise_run
from pegwright.trees import Action, NodeError

DESCEND = "Sequence: [Sleep: {msec: 200}, MoveBy: {z: -20 mm}]"


def changes(recording):
    names = [node.name for node in recording.header.nodes]
    return [(c.t, names[c.node], c.status, c.why) for c in recording.all(NodeChange)]


def test_recording_leaves_a_camera_episode_as_it_was_and_replays_it(tmp_path):
    runner, path = Runner(Experiment("assemble")), tmp_path / "run.mcap"
    episode = record_episode(runner, 1, path)
    assert episode == runner.run(1)
    recording = read_recording(path)
    graph = Path(episode.models["insert"]["path"], "model.onnx").read_bytes()
    assert recording.all(Models)[-1].sha256["insert"] == hashlib.sha256(graph).hexdigest()
    assert recording.all(Picture)
    assert recording.all(State)[0].hole[:2] == pytest.approx(episode.hole_start, abs=1e-6)
    assert replay(recording).departures == []


def test_states_and_commands_follow_the_arm(record):
    recording = record(DESCEND)
    first, *_, last = recording.all(State)
    assert last.tool[2] - first.tool[2] == pytest.approx(-0.02, abs=0.002)
    assert sum(command.motion[2] for command in recording.all(Command)) < -0.015


def test_a_result_comes_with_the_expression_behind_it(record):
    recording = record(
        'Sequence: [Script: {code: "n := 2"}, Home: {_skipIf: "n == 2"}, '
        'ScriptCondition: {code: "n > 5"}]'
    )
    assert changes(recording)[1:3] == [
        (0, "Home", "SKIPPED", "_skipIf: n == 2  [n = 2]"),
        (0, "ScriptCondition", "FAILURE", "n > 5  [n = 2]"),
    ]
    finding = summarise_run(recording).findings[0]
    assert finding.text == "ScriptCondition (tree.yaml:3) failed: n > 5  [n = 2]."


def test_a_halt_is_recorded_and_a_repeated_result_is_not(record):
    recording = record(
        "Timeout: {msec: 300, children: [ReactiveSequence: [AlwaysSuccess, Sleep: {msec: 900}]]}"
    )
    leaves = [c[:3] for c in changes(recording) if c[1] in ("AlwaysSuccess", "Sleep")]
    assert leaves == [
        (0, "AlwaysSuccess", "SUCCESS"),
        (0, "Sleep", "RUNNING"),
        (0.3, "Sleep", "HALTED"),
    ]


def test_every_write_is_recorded_under_its_subtrees_name(record):
    recording = record(
        'Sequence: [Script: {code: "n := 1"}, SubTree: {ID: Inner}, UnsetBlackboard: {key: n}]\n'
        '  Inner:\n    Script: {code: "n := 7; @n := 8"}',
        values=(("given", "4"),),
        main="Main",
    )
    writes = [(write.key, write.value) for write in recording.all(Write)]
    assert writes == [("given", 4), ("n", 1), ("n", 8), ("Inner/n", 7), ("n", None)]


def test_a_plain_py_trees_leaf_gives_its_message_and_line(record):
    class Plain(py_trees.behaviour.Behaviour):
        def update(self):
            self.feedback_message = "no air"
            return py_trees.common.Status.FAILURE

    recording = record("Sequence: [Plain]", nodes=(Plain,))
    assert changes(recording)[0] == (0, "Plain", "FAILURE", "no air")
    assert recording.header.nodes[1].line == 3


def test_a_node_that_raises_ends_the_recording_with_its_error(record, tmp_path):
    class Broken(Action):
        def update(self):
            return 1 / 0

    with pytest.raises(NodeError):
        record("Sequence: [Sleep: {msec: 100}, Broken]", nodes=(Broken,))
    summary = summarise_run(read_recording(tmp_path / "run.mcap"))
    assert "Broken raised ZeroDivisionError" in summary.findings[0].text


def test_one_part_of_a_kit_is_not_taken_for_another_that_has_moved(record):
    recording = record(
        "Sequence: [LocateHole: {pose: '{h}'}, Sleep: {msec: 50}, ChoosePart: {part: plug}, "
        "Sleep: {msec: 50}]",
        scene="kit",
        engine="mujoco",
    )
    assert recording.all(Estimate)
    (finding,) = summarise_run(recording).findings
    assert "0 of the kit's 3 pegs" in finding.text
    assert "moved" not in finding.text


def test_a_recording_that_lacks_a_later_field_still_matches_its_replay(record, tmp_path):
    record("AlwaysSuccess")
    path = tmp_path / "run.mcap"
    path.write_bytes(path.read_bytes().replace(b'"shortfall"', b'"_________"'))
    assert replay(read_recording(path)).departures == []


def test_a_killed_run_opens_up_to_its_last_period(pegwright, tmp_path):
    (tmp_path / "die.py").write_text(
        "import os, signal\nfrom pegwright.trees import Action\n"
        "class Die(Action):\n    def update(self):\n        os.kill(os.getpid(), signal.SIGKILL)\n"
    )
    (tmp_path / "t.yaml").write_text("trees:\n  T:\n    Sequence: [Sleep: {msec: 500}, Die]\n")
    done = pegwright(
        "run", "t.yaml", "--scene", "paper", "--plugin", "die.py", "--record", "r.mcap"
    )
    assert done.returncode == -signal.SIGKILL
    recording = read_recording(tmp_path / "r.mcap")
    assert recording.all(State)[-1].t == 0.45
    assert summarise_run(recording).headline == "Cut short"
    with pytest.raises(InputError, match=r"'die\.py'.*--plugin"):
        replay(recording)


def test_a_replay_needs_no_tree_file_and_stops_where_a_recording_was_cut(record, tmp_path):
    recording = record(DESCEND)
    (tmp_path / "tree.yaml").unlink()
    recording.messages = [message for message in recording.messages if message.t < 0.3]
    again = replay(recording)
    assert (again.departures, again.recording.duration) == ([], 0.3)


def test_a_replay_says_where_an_edited_tree_departs(record, pegwright, tmp_path):
    record(DESCEND)
    tree = tmp_path / "tree.yaml"
    tree.write_text(tree.read_text().replace("-20 mm", "20 mm"))
    done = pegwright("replay", "run.mcap", tree)
    assert done.returncode == 1
    assert "Departs at 0.20 s, in /command" in done.stdout
    assert "/state departs at 0.25 s" in done.stdout


def test_a_replay_writes_nothing_outside_its_own_folder(record, tmp_path):
    recording = record("AlwaysSuccess")
    recording.header.files[str(tmp_path / "outside.yaml")] = "trees: {}"
    with pytest.raises(InputError, match="misnamed"):
        replay(recording)
    assert not (tmp_path / "outside.yaml").exists()


@pytest.mark.parametrize("part", ["hole", "peg"])
def test_a_push_slides_a_part_the_whole_way(record, engine, part):
    def push(tree, world):
        if tree.count == 0:
            Pusher(world.sim).push(part, 0.0, 0.02)

    states = record("Sleep: {msec: 600}", watchers=[push], engine=engine).all(State)
    path = np.array([getattr(state, part)[:2] for state in states])
    assert path[-1] - path[0] == pytest.approx([0, 0.02], abs=0.002)
    assert np.abs(np.diff(path, axis=0)).max() < 0.008  # 5 mm a period at 0.1 m/s
