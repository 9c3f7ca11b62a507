"""A user's own task: the examples, the mistakes, and fine-tuning."""

import json
import re
import runpy
import shlex
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import pytest

from pegwright.cell.pose import Pose
from pegwright.errors import InputError
from pegwright.runs import run_episode
from pegwright.sim.scene_file import load_scene
from pegwright.training.environments import TaskEnv
from pegwright.training.files import Run
from pegwright.training.fine_tuning import Origin
from pegwright.training.ppo import train_policy
from pegwright.training.tasks import TASKS, find_task
from pegwright.trees import Status

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "learned"
PLACE = str(EXAMPLE / "models" / "place")


def test_the_peg_is_assembled_pulled_out_and_put_back():
    states = []

    def watch(_, world):
        states.append((world.sim.peg[0], world.referee.seated, world.referee.let_go))

    tree, models = EXAMPLE / "round_trip.yaml", EXAMPLE / "models"
    episode = run_episode(tree, "paper", 1_000_000, models=models, watchers=[watch])
    assert (episode.status, episode.safe) == ("SUCCESS", True)
    assert any(seated and let_go for _, seated, let_go in states)
    (first, *_), (last, _, let_go) = states[0], states[-1]
    assert let_go
    assert (np.abs(last - first) < [0.003] * 3 + [0.03] * 3).all()


def test_letting_go_in_the_air_is_no_success(bench):
    goal = bench.peg.raised(0.05)
    world = bench.world("mujoco", held=goal)
    leaf = 'Policy: {model: "{model}", goal: "{goal}", cause: "{why}"}'
    tree = bench.tree(world, leaf, model=PLACE, goal=goal)
    while tree.tick_until_quiet() is Status.RUNNING:
        world.cell.set_hand(0.08)
        world.advance()
    assert np.abs(world.cell.peg - goal).max() < 0.01  # where the cell still believes it
    assert tree.blackboard["why"] == "dropped"


def test_a_peg_that_stands_elsewhere_is_not_placed(bench):
    on_the_block = bench.hole @ Pose.at(0.008, 0.006, 0.01)
    world, goal = bench.world("mujoco", held=on_the_block), on_the_block.raised(-0.035)
    tree = bench.run(world, 'Policy: {model: "{m}", goal: "{g}", timeout: 2}', m=PLACE, g=goal)
    assert tree.root.status is Status.FAILURE


def test_train_learns_a_plug_ins_task_and_notices_when_it_changes(command, tmp_path):
    plugin = Path(shutil.copy(EXAMPLE / "place.py", tmp_path))
    line = shlex.split(
        "train place --plugin place.py --samples 96 --cells 4 --out mine --workers 1"
    )
    assert command(*line, "--from", PLACE).returncode == 0
    manifest = json.loads(Path("mine/place/manifest.json").read_text())
    assert "--plugin place.py --from" in manifest["command"]
    assert manifest["interface"]["ends"] == "released"
    plugin.write_text(plugin.read_text().replace("0.06", "0.07"))
    assert "has changed since" in command(*line, "--from", PLACE).stderr


def test_the_stable_baselines_example_runs_its_model_in_a_tree(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(EXAMPLE)
    monkeypatch.setattr(sys, "argv", ["with_stable_baselines.py", "1"])
    runpy.run_path(str(EXAMPLE / "with_stable_baselines.py"))
    assert capsys.readouterr().out.endswith(f" {tmp_path / 'mine' / 'pull-out'}\n")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("def judge", "def jugde", r":\d+: PullOut has no judge"),
        ("interface =", "spec =", "needs an interface"),
        ("budget =", "budgte =", "Did you mean 'budget'"),
        ("budget =", "samples = 5\n    budget =", "belongs inside budget"),
        ("budget =", "name = 'insert'\n    budget =", r"and so has .*insert\.py:\d+"),
        ("budget =", "name = '../up'\n    budget =", "cannot have the name"),
        ("budget =", "scales = {'wrench': [5]}\n    budget =", "each of 6 positive numbers"),
        ("budget =", "centres = {'tool_height': [np.nan]}\n    budget =", "Give 1 numbers"),
        ("budget =", "grasp_spred = 0\n    budget =", "Did you mean 'grasp_spread'"),
        ("budget =", "grasp_spread = 0.003\n    budget =", "grasp_spread = 0.003"),
        ("120_000", "1e5", r"budget.samples = 100000.0\. .* integer"),
        ("120_000", "9, horizon=0", r"budget.horizon = 0\. .* 1"),
        ('"spring"', '"sprung"', "'sprung' cannot be observed"),
        ("self.start_holding", "print", r":\d+: PullOut.start reset no cell"),
        ("self.aim.goal.vector[ids] =", "_ =", "set no goal"),
        ("return Verdict", "return dict", "PullOut.judge gave .* Return Verdict"),
        ("0.004 * force", "self.forces", r"cost of shape \(1, \d\)"),
        ("self.arrived(tolerance=0.001, angle=0.015)", "force", "not an array of booleans"),
        ("0.004 * force", "np.nan", "NaN or infinity as the progress or the cost"),
    ],
)
def test_a_mistake_in_a_task_is_named_with_its_place(tmp_path, old, new, message):
    plugin = tmp_path / "mine.py"
    plugin.write_text((EXAMPLE / "pull_out.py").read_text().replace(old, new))
    with pytest.raises(InputError, match=message) as raised:
        env = TaskEnv("pull-out", plugins=[plugin])
        env.reset()
        env.step(np.zeros(6))
    assert str(raised.value).startswith(f"{plugin}:")


def test_fine_tuning_leaves_the_actor_alone_until_the_critic_has_learned(tmp_path, monkeypatch):
    kind = TASKS["insert"]
    monkeypatch.setattr(kind, "budget", replace(kind.budget, warm_up=2))
    origin = Origin("insert", kind)

    def departure(stop_at):
        def report(done, *_):
            if done == stop_at:
                raise KeyboardInterrupt

        run = Run("insert", tmp_path, "paper", 0, "test")
        with pytest.raises(KeyboardInterrupt):
            train_policy(kind, load_scene("paper"), run, 10**6, 8, 1, report, origin=origin)
        weight = run.restore()["actor_state_dict"]["mlp.0.weight"].numpy()
        stored = onnx.load(origin.model.folder / "model.onnx").graph.initializer
        shipped = next(
            w for w in map(onnx.numpy_helper.to_array, stored) if w.shape == weight.shape
        )
        return np.abs(weight - shipped).max()

    assert departure(2 * 8 * 24) == 0
    assert 0 < departure(3 * 8 * 24) < 0.02


def test_a_model_of_another_task_or_other_scales_is_no_origin(tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"observes = \('grasp_error'.* has \('goal_error'"):
        Origin("pick", TASKS["align"])
    kind = find_task("place", [EXAMPLE / "place.py"])
    monkeypatch.setattr(kind, "scales", {"goal_error": [[1] * 6, [2] * 6]})
    run = Run("place", tmp_path, "paper", 0, "test")
    with pytest.raises(InputError, match="its layers or its scales differ"):
        train_policy(kind, load_scene("paper"), run, 1, 4, 1, print, origin=Origin(PLACE, kind))


def test_the_manuals_task_is_the_example_and_its_gymnasium_code_runs(monkeypatch, capsys):
    page = (ROOT / "docs" / "tasks.md").read_text("utf-8")
    task, script = re.findall(r"(?s)```python\n(.*?)```", page)
    assert task in (EXAMPLE / "pull_out.py").read_text("utf-8")
    monkeypatch.chdir(EXAMPLE)
    exec(script)
    assert capsys.readouterr().out == "(30,) (64, 30)\n"  # 4 terms of 6, one of them at two scales
