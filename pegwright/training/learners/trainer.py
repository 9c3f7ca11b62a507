"""Trains a strategy on a batch of MuJoCo cells, and exports its model."""

from collections.abc import Callable
from contextlib import closing

import numpy as np
import torch
from stable_baselines3 import DQN
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.off_policy_algorithm import OffPolicyAlgorithm
from torch import nn

from pegwright.sim.scene import Scene
from pegwright.skills.interface import PolicyManifest
from pegwright.skills.learners.residual import ResidualInterface, ResidualManifest
from pegwright.skills.observations import Observer
from pegwright.training.files import Report, Run
from pegwright.training.learners.checkpoint import restore, state_of
from pegwright.training.learners.discrete import motion_of_index
from pegwright.training.learners.strategies import CELLS, Strategy
from pegwright.training.networks import Hand, Squash
from pegwright.training.sb3 import actor_of, make_vec_env
from pegwright.training.task import Task

_SEEDS = 1_000_000  # those from here on are kept for evaluation
_REPORT_EVERY = 10 * CELLS


def train_strategy(
    strategy: Strategy, scene: Scene, run: Run, samples: int, report: Report
) -> None:
    """Resumes from the run's checkpoint if it has one, and ends by exporting the model."""
    checkpoint = run.restore()
    done: int = checkpoint["samples"] if checkpoint else 0
    # The start of the task's curriculum: the hole is believed up to 2.4 mm from where it is.
    env = make_vec_env(strategy.task, CELLS, scene=scene, done_share=0.0)
    learner = strategy.learner(env, samples, (run.seed + done) % _SEEDS)
    learner.set_logger(Logger(None, []))  # the default one leaves a folder behind
    if checkpoint:
        restore(learner, checkpoint)
    with closing(env), run.curves(done) as curves:

        def between_periods() -> None:
            if learner.num_timesteps % _REPORT_EVERY == 0:
                figures = _recent_episodes(learner)
                for name, value in figures.items():
                    curves.add_scalar(name, value, learner.num_timesteps)
                report(learner.num_timesteps, samples, f"success {figures.get('success', 0):.0%}")
            save_if_due()

        with run.checkpoints(lambda: state_of(learner)) as save_if_due:
            learner.learn(samples - done, _Calling(between_periods), reset_num_timesteps=False)
        report(samples, samples, "exporting")
        _export(learner, env.get_attr("task", 0)[0], run)


class _Calling(BaseCallback):
    """Calls a function when a period's samples have been stored and learned from."""

    def __init__(self, function: Callable[[], None]) -> None:
        super().__init__()
        self._function = function

    def _on_rollout_start(self) -> None:
        self._function()

    def _on_step(self) -> bool:
        return True


def _recent_episodes(learner: OffPolicyAlgorithm) -> dict[str, float]:
    """Means over the last hundred, with the noise of exploration."""
    if not (learner.ep_info_buffer and learner.ep_success_buffer):
        return {}
    return {
        "success": float(np.mean(learner.ep_success_buffer)),
        "return": float(np.mean([episode["r"] for episode in learner.ep_info_buffer])),
        "periods": float(np.mean([episode["l"] for episode in learner.ep_info_buffer])),
    }


def _export(learner: OffPolicyAlgorithm, task: Task, run: Run) -> None:
    kind, actor = type(task), actor_of(learner)
    if isinstance(learner, DQN):
        actor = nn.Sequential(actor, motion_of_index())
    is_residual = isinstance(kind.interface, ResidualInterface)
    form: type[PolicyManifest] = ResidualManifest if is_residual else PolicyManifest
    manifest = form(**run.provenance(learner.num_timesteps), interface=kind.interface)
    observer = Observer(kind.interface.observes, kind.interface.history, CELLS)
    examples = torch.from_numpy(observer.observe(task.sim.cells, task.aim))
    run.export(nn.Sequential(Squash(kind), actor, Hand(kind)), examples, manifest)
