"""Training by TD3, SAC and DQN: the buffer, checkpoints, the exported graphs and the command."""

import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
import torch

from pegwright.models import load_model
from pegwright.runs import run_episode
from pegwright.sim.scene_file import load_scene
from pegwright.skills.interface import PolicyManifest
from pegwright.training.files import Run
from pegwright.training.learners.checkpoint import restore, state_of
from pegwright.training.learners.discrete import MOTIONS
from pegwright.training.learners.strategies import STRATEGIES
from pegwright.training.learners.trainer import train_strategy
from pegwright.training.networks import Squash
from pegwright.training.sb3 import make_vec_env


def learner_of(name, samples, seed=0):
    """On two cells. The first half of the samples fills the buffer."""
    env = make_vec_env(STRATEGIES[name].task, 2, done_share=0.0)
    learner = STRATEGIES[name].learner(env, samples, seed)
    learner.gradient_steps = 1
    return learner


def test_an_untrained_residual_adds_nothing():
    learner = learner_of("residual", 100)
    assert not learner.predict(learner.env.reset(), deterministic=True)[0].any()


def test_demonstrations_are_whole_transitions_that_seat_the_peg_and_count_as_samples():
    learner = learner_of("residual-demos", 400).learn(200)
    buffer = learner.replay_buffer
    assert (learner.num_timesteps, buffer.size()) == (200, 100)
    # 0.4 along x at the start, and 0.5 along y a quarter of a second later.
    np.testing.assert_allclose(buffer.actions[0, 0], [0.4, 0, 0, 0, 0, 0], atol=1e-6)
    np.testing.assert_allclose(buffer.actions[5, 0], [0, 0.5, 0, 0, 0, 0], atol=1e-6)
    going_on = buffer.dones[:99] == 0
    assert (buffer.next_observations[:99] == buffer.observations[1:100])[going_on].all()
    seated = (buffer.dones == 1) & (buffer.timeouts == 0) & (buffer.rewards > 2)
    assert seated.any(axis=0).all()


@pytest.mark.parametrize("name", ["residual", "sac", "dqn"])
def test_a_checkpoint_restores_all_that_was_learned_without_unpickling(name, tmp_path):
    first, second = learner_of(name, 20).learn(20), learner_of(name, 20, seed=1)
    torch.save(state_of(first), tmp_path / "state.pt")
    restore(second, torch.load(tmp_path / "state.pt", weights_only=True))
    for part, state in first.get_parameters().items():
        same = second.get_parameters()[part]
        torch.testing.assert_close(same.get("state", same), state.get("state", state))
    assert getattr(second, "log_ent_coef", None) == getattr(first, "log_ent_coef", None)
    assert (second.num_timesteps, second.replay_buffer.size()) == (20, 10)
    assert (second.replay_buffer.observations == first.replay_buffer.observations).all()
    assert second.replay_buffer.timeouts[9].all()  # the episodes under way were cut off


def test_dqn_goes_on_after_ctrl_c_and_its_graph_gives_the_best_valued_motion(tmp_path):
    run, strategy, seen = Run("dqn", tmp_path, "paper", 0, "test"), STRATEGIES["dqn"], []

    def interrupt(done, *_):
        if done == 500:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_strategy(strategy, load_scene("paper"), run, 700, interrupt)
    before = run.restore()["buffer"]["observations"]
    assert not run.model.exists()
    train_strategy(strategy, load_scene("paper"), run, 700, lambda done, *_: seen.append(done))
    after = run.restore()
    assert seen == [500, 700]
    assert torch.equal(after["buffer"]["observations"][:10], before)

    learner, model = learner_of("dqn", 700), load_model(run.model, PolicyManifest)
    learner.set_parameters(after["parameters"])
    readings = np.random.default_rng(0).normal(0, 0.01, (50, *model.manifest.shapes()[0]))
    readings = readings.astype(np.float32)
    best = learner.q_net(Squash(strategy.task)(torch.from_numpy(readings))).argmax(1)
    assert len(best.unique()) > 1
    assert (model(readings)[:, :6] == MOTIONS[best]).all()
    assert (model(readings)[:, 6] == -1).all()  # the hand stays shut


def test_the_manuals_command_trains_a_model_that_its_tree_uses(command, tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "other-learners.md").read_text("utf-8")
    arguments = shlex.split(re.search("pegwright (train-strategy .*)", page)[1])
    assert command(*arguments, "--samples", 200).returncode == 0
    model = tmp_path / "mine" / "residual"
    assert json.loads((model / "manifest.json").read_text())["command"] == (
        "pegwright train-strategy residual --scene paper --seed 0 --samples 200 --out DIR"
    )
    episode = run_episode("assemble-residual", "paper", engine="mujoco", models="mine")
    assert episode.models["residual"]["path"] == str(model)

    graph = (model / "model.onnx").read_bytes()
    assert "Already trained" in command(*arguments, "--samples", 200).stdout
    assert "belongs to another run" in command(*arguments, "--samples", 300).stderr
    assert (model / "model.onnx").read_bytes() == graph
