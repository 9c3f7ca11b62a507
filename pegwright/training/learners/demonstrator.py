"""The program whose episodes begin a replay buffer, and the TD3 that takes them."""

from typing import Any

import numpy as np
from stable_baselines3 import TD3

from pegwright.cell.command import PERIOD
from pegwright.models import Tensor
from pegwright.skills.compliant.laws import has_entered
from pegwright.training.task import Task

_FIRST_PUSH, _PUSH_GROWTH = 0.4, 0.4  # of the largest action, and that a second


def circling(task: Task) -> Tensor:
    """A residual that pushes sideways, round once a second and ever harder, until the pins are in.

    It uses only what the network observes. One that knew the truth would teach the critic that
    any bold push is right.
    """
    seconds = task.aim.periods * PERIOD
    searching = ~has_entered(task.sim.cells, task.aim.goal)
    push = searching * np.minimum(_FIRST_PUSH + _PUSH_GROWTH * seconds, 1.0)
    actions = np.zeros((len(seconds), 6), dtype=np.float32)
    actions[:, 0] = push * np.cos(2 * np.pi * seconds)
    actions[:, 1] = push * np.sin(2 * np.pi * seconds)
    return actions


class DemonstratedTD3(TD3):
    """Fills its buffer from `circling` before it starts to learn, where TD3 acts at random."""

    def _sample_action(self, learning_starts: int, *args: Any, **kwargs: Any) -> tuple[Any, Any]:
        if self.num_timesteps >= learning_starts:
            return super()._sample_action(learning_starts, *args, **kwargs)
        assert self.env is not None
        actions = circling(self.env.get_attr("task", 0)[0])
        return actions, actions
