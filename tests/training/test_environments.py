"""Tasks as Gymnasium environments, and the way back from a stock learner to a tree."""

from pathlib import Path

import gymnasium
import numpy as np
import pytest
import stable_baselines3
import torch
from gymnasium.utils.env_checker import check_env

from pegwright.errors import InputError
from pegwright.models import load_model
from pegwright.skills.interface import PolicyManifest
from pegwright.skills.observations import Observer
from pegwright.training.environments import register
from pegwright.training.export import export_policy
from pegwright.training.sb3 import actor_of, make_vec_env

PLUGINS = [Path(__file__).parents[2] / "examples/learned" / f for f in ("pull_out.py", "place.py")]
UP = np.float32([0, 0, 0.3, 0, 0, 0])


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("identity", register(*PLUGINS))
def test_every_task_passes_gymnasiums_checker(identity):
    with gymnasium.make(identity) as single:
        check_env(single.unwrapped, skip_render_check=True)
    batch = gymnasium.make_vec(identity, 3)
    assert batch.reset(seed=1)[0] in batch.observation_space
    assert batch.step(batch.action_space.sample())[0] in batch.observation_space


def play(env, seed, action):
    """The observations of one episode, and how it ended."""
    seen, over, cut = [env.reset(seed=seed)[0]], False, False
    while not (over or cut):
        observation, _, over, cut, _ = env.step(action)
        seen.append(observation)
    return np.array(seen), over, cut


def test_a_seed_gives_its_episode_whatever_came_before(engine):
    with gymnasium.make("pegwright/Align-v0", engine=engine) as env:
        first, other, again = (play(env, seed, -UP * 3)[0] for seed in (5, 6, 5))
    assert np.array_equal(first, again)
    assert not np.allclose(first[0], other[0], atol=0.01)


def test_a_task_that_lets_go_can_open_the_hand():
    env = gymnasium.make("pegwright/Place-v0")
    env.reset(seed=0)
    for hand, holding in ((0, True), (1, False)):
        env.step(np.float32([0] * 6 + [hand]))
        assert env.unwrapped.task.sim.cells.now.holding[0] == holding


def test_every_form_gives_the_true_last_observation():
    seen, over, cut = play(gymnasium.make("pegwright/Insert-v0"), 3, UP)
    assert (len(seen), over, cut) == (91, False, True)
    later = gymnasium.make_vec("pegwright/Insert-v0", 1)
    at_once, theirs = (
        gymnasium.make_vec("pegwright/Insert-v0", 1, autoreset_mode="SameStep"),
        make_vec_env("insert", 1),
    )
    later.reset(seed=3), at_once.reset(seed=3), theirs.seed(3), theirs.reset()
    for _ in range(90):
        steps = [env.step(UP[None]) for env in (later, at_once, theirs)]
    info = steps[2][3][0]
    for last in (steps[0][0][0], steps[1][4]["final_obs"][0], info["terminal_observation"]):
        assert np.array_equal(last, seen[-1])
    assert info["TimeLimit.truncated"]
    # A new episode takes the present for its past.
    begun, reward, over, cut, _ = later.step(UP[None])
    assert (reward[0], over[0], cut[0]) == (0, False, False)
    for observation in (begun, steps[1][0], steps[2][0]):
        history = observation.reshape(3, -1)
        assert np.array_equal(history[0], history[2])


@pytest.mark.parametrize(("name", "task"), [("PPO", "pick"), ("SAC", "align"), ("TD3", "align")])
def test_an_exported_policy_acts_as_its_learner_does(tmp_path, name, task):
    cells = make_vec_env(task, 4)
    settings = {"n_steps": 16} if name == "PPO" else {"buffer_size": 100, "learning_starts": 40}
    learner = getattr(stable_baselines3, name)("MlpPolicy", cells, seed=0, **settings).learn(64)
    model = load_model(export_policy(actor_of(learner), task, tmp_path / "mine"), PolicyManifest)
    expected, _ = learner.predict(cells.reset(), deterministic=True)
    truth, interface = cells.get_attr("task")[0], model.manifest.interface
    actions = model(Observer(interface.observes, 1, 4).observe(truth.sim.cells, truth.aim))
    assert actions[:, : expected.shape[1]] == pytest.approx(expected, abs=1e-5)
    assert task == "pick" or (actions[:, 6] == -1).all()


@pytest.mark.parametrize(
    ("sizes", "message"), [((19, 6), r"\(batch, 37\) .* cannot take"), ((37, 4), r"6\), .* 4\)")]
)
def test_a_network_of_another_shape_is_not_exported(tmp_path, sizes, message):
    with pytest.raises(InputError, match=message):
        export_policy(torch.nn.Linear(*sizes), "align", tmp_path / "mine")
    assert not list(tmp_path.iterdir())


def test_exporting_replaces_no_model(tmp_path):
    (tmp_path / "model.onnx").write_text("mine")
    with pytest.raises(InputError, match="exists already"):
        export_policy(torch.nn.Linear(37, 6), "align", tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
