"""For Stable-Baselines3: a task's batch of cells as a `VecEnv`, and a learner's bare policy."""

from typing import Any

import numpy as np
import torch
from gymnasium.vector import AutoresetMode
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.policies import ActorCriticPolicy, BasePolicy
from stable_baselines3.common.vec_env import VecEnv, VecMonitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn
from torch import nn

from pegwright.errors import InputError
from pegwright.models import Tensor
from pegwright.training.environments import TaskVectorEnv
from pegwright.training.task import Task


def make_vec_env(task: str | type[Task], cells: int, **settings: Any) -> VecEnv:
    """Steps all cells in one call of the engine. The settings are the environment's."""
    return VecMonitor(_Batch(TaskVectorEnv(task, cells, AutoresetMode.SAME_STEP, **settings)))


def actor_of(learner: BaseAlgorithm) -> nn.Module:
    """Its deterministic policy, for `export_policy`. DQN's gives the index of an action."""
    if learner.get_vec_normalize_env() is not None:
        raise InputError("Train without VecNormalize: the observations are scaled already.")
    policy = learner.policy
    if isinstance(policy, ActorCriticPolicy):
        # Its own `forward` holds on to a distribution, which can be neither copied nor exported.
        layers = [policy.pi_features_extractor, policy.mlp_extractor.policy_net, policy.action_net]
        return nn.Sequential(*layers, *[nn.Tanh()] * policy.squash_output)
    actor = getattr(policy, "actor", None)
    if actor is not None and hasattr(actor, "latent_pi"):  # SAC and its kin
        return nn.Sequential(actor.features_extractor, actor.latent_pi, actor.mu, nn.Tanh())
    return _Deterministic(policy)


class _Deterministic(nn.Module):
    def __init__(self, policy: BasePolicy) -> None:
        super().__init__()
        self.policy = policy

    def forward(self, observation: torch.Tensor) -> torch.Tensor:
        return self.policy._predict(observation, deterministic=True)


class _Batch(VecEnv):
    def __init__(self, cells: TaskVectorEnv) -> None:
        self._cells = cells
        super().__init__(cells.num_envs, cells.single_observation_space, cells.single_action_space)

    def reset(self) -> Tensor:
        seen, _ = self._cells.reset(seed=self._seeds[0])
        self._reset_seeds()
        return seen

    def step_async(self, actions: Tensor) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        seen, rewards, over, timed_out, info = self._cells.step(self._actions)
        ended = over | timed_out
        infos: list[dict[str, Any]] = [{"TimeLimit.truncated": cut} for cut in timed_out.tolist()]
        for cell in np.flatnonzero(ended):
            infos[cell]["terminal_observation"] = info["final_obs"][cell]
            infos[cell]["is_success"] = bool(info["is_success"][cell])
        return seen, rewards.astype(np.float32), ended, infos

    def close(self) -> None:
        self._cells.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self._cells, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """The cells are one environment, so this sets it for all."""
        setattr(self._cells, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        result = getattr(self._cells, method_name)(*args, **kwargs)
        return [result for _ in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
