"""The few motions among which DQN chooses."""

import numpy as np
import torch
from gymnasium.spaces import Discrete
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv, VecEnvWrapper
from stable_baselines3.common.vec_env.base_vec_env import VecEnvObs, VecEnvStepReturn
from torch import nn

# As the task's actions: x, y, z, roll, pitch, yaw. A step aside or a turn also descends a little.
MOTIONS = np.array(
    [
        [0, 0, -1, 0, 0, 0],
        [0, 0, 0.7, 0, 0, 0],
        [1, 0, -0.7, 0, 0, 0],
        [-1, 0, -0.7, 0, 0, 0],
        [0, 1, -0.7, 0, 0, 0],
        [0, -1, -0.7, 0, 0, 0],
        [0, 0, -0.7, 0, 0, 1],
        [0, 0, -0.7, 0, 0, -1],
    ],
    dtype=np.float32,
)


class Choosing(VecEnvWrapper):
    """An environment whose action is the index of a motion."""

    def __init__(self, env: VecEnv) -> None:
        super().__init__(env, action_space=Discrete(len(MOTIONS)))

    def reset(self) -> VecEnvObs:
        return self.venv.reset()

    def step_async(self, actions: NDArray[np.int64]) -> None:
        self.venv.step_async(MOTIONS[actions])

    def step_wait(self) -> VecEnvStepReturn:
        return self.venv.step_wait()


def motion_of_index() -> nn.Module:
    """The same table as a graph's last layer, so that the model runs like any other."""
    layer: nn.Module = nn.Embedding.from_pretrained(torch.from_numpy(MOTIONS))  # type: ignore[no-untyped-call]
    return layer
