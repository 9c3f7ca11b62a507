"""Each strategy's task, and its learner's settings."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from stable_baselines3 import DQN, SAC, TD3
from stable_baselines3.common.noise import OrnsteinUhlenbeckActionNoise
from stable_baselines3.common.off_policy_algorithm import OffPolicyAlgorithm
from stable_baselines3.common.utils import LinearSchedule
from stable_baselines3.common.vec_env import VecEnv

from pegwright.training.learners.demonstrator import DemonstratedTD3
from pegwright.training.learners.discrete import Choosing
from pegwright.training.learners.tasks import DirectTask, ResidualTask
from pegwright.training.task import Task

CELLS = 50
WARM_UP = 5000  # samples before learning starts: at random, or demonstrated
_LARGEST_BUFFER = 500_000  # every checkpoint holds it
_ACTOR, _CRITIC = [64, 64], [128, 128]


@dataclass(frozen=True)
class Strategy:
    task: type[Task]
    learner: Callable[[VecEnv, int, int], OffPolicyAlgorithm]  # also from samples and a seed


def _shared(samples: int, seed: int, layers: object) -> dict[str, Any]:
    return {
        "policy": "MlpPolicy",
        "policy_kwargs": {"net_arch": layers, "optimizer_kwargs": {"fused": True}},
        "learning_rate": LinearSchedule(1e-3, 1e-4, 1.0),
        "buffer_size": min(samples + CELLS, _LARGEST_BUFFER),
        "learning_starts": min(WARM_UP, samples // 2),
        "batch_size": 128,
        "train_freq": 1,
        "gradient_steps": CELLS // 5,
        "gamma": 0.95,
        "n_steps": 3,
        "seed": seed,
        "device": "cpu",  # networks this small gain nothing from a GPU
    }


def _td3(env: VecEnv, samples: int, seed: int, kind: type[TD3] = TD3) -> TD3:
    # Noise that lasts some periods, since the arm's inertia smooths away any that does not.
    noise = OrnsteinUhlenbeckActionNoise(np.zeros(6), np.full(6, 0.25), theta=0.3, dt=1.0)
    settings = _shared(samples, seed, {"pi": _ACTOR, "qf": _CRITIC})
    learner = kind(env=env, action_noise=noise, tau=0.02, **settings)
    for actor in (learner.actor, learner.actor_target):
        for weights in actor.mu[-2].parameters():
            torch.nn.init.zeros_(weights)  # it begins as the bare controller
    return learner


def _td3_with_demonstrations(env: VecEnv, samples: int, seed: int) -> TD3:
    return _td3(env, samples, seed, DemonstratedTD3)


def _sac(env: VecEnv, samples: int, seed: int) -> SAC:
    settings = _shared(samples, seed, {"pi": _ACTOR, "qf": _CRITIC})
    # At the usual start of 1, entropy pays far more than a period's progress of about 0.1.
    # The target is below the usual -6, since the exported policy has no noise to shake it loose.
    return SAC(env=env, ent_coef="auto_0.02", target_entropy=-12.0, tau=0.02, **settings)


def _dqn(env: VecEnv, samples: int, seed: int) -> DQN:
    return DQN(
        env=Choosing(env),
        target_update_interval=500,
        exploration_fraction=0.4,
        exploration_final_eps=0.05,
        **_shared(samples, seed, _CRITIC),
    )


STRATEGIES = {
    "residual": Strategy(ResidualTask, _td3),
    "residual-demos": Strategy(ResidualTask, _td3_with_demonstrations),
    "sac": Strategy(DirectTask, _sac),
    "dqn": Strategy(DirectTask, _dqn),
}
