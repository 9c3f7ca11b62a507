"""The parts of a policy network that surround what is learned."""

import torch
from torch import nn

from pegwright.skills.interface import ACTIONS
from pegwright.training.task import KEEP_HOLD, USUAL_SCALES, Task


class Squash(nn.Module):
    """Normalises observations: tanh(value / size), for each size that the task gives."""

    columns: torch.Tensor
    gains: torch.Tensor

    def __init__(self, task: type[Task]) -> None:
        super().__init__()
        columns: list[int] = []
        sizes: list[float] = []
        start = 0
        for name in task.interface.observes:
            for row in (USUAL_SCALES | task.scales)[name]:
                columns += range(start, start + len(row))
                sizes += row
            start = columns[-1] + 1
        self.register_buffer("columns", torch.tensor(columns))
        self.register_buffer("gains", 1 / torch.tensor(sizes))
        self.size = task.interface.history * len(columns)

    def forward(self, observation: torch.Tensor) -> torch.Tensor:
        return torch.tanh(observation.index_select(2, self.columns) * self.gains).flatten(1)


class Hand(nn.Module):
    """Clips a stock learner's actions, and leans the hand's towards `first_hand_action`.

    In a task that keeps hold, the learner has only the six motions to choose.
    """

    offsets: torch.Tensor

    def __init__(self, task: type[Task]) -> None:
        super().__init__()
        keeps_hold = task.first_hand_action <= KEEP_HOLD
        self.size = ACTIONS - keeps_hold
        # An action within ±1 must still be able to open the hand, and to close it.
        lean = -1.0 if keeps_hold else min(max(task.first_hand_action, -0.5), 0.5)
        self.register_buffer("offsets", torch.tensor([0.0] * (ACTIONS - 1) + [lean]))

    def forward(self, actions: torch.Tensor) -> torch.Tensor:
        padded = nn.functional.pad(actions.clamp(-1, 1), (0, ACTIONS - self.size))
        return (padded + self.offsets).clamp(-1, 1)


def deterministic_policy(squash: Squash, mlp: nn.Module) -> nn.Module:
    """What is exported: observations in SI units to actions within ±1."""
    return nn.Sequential(squash, mlp, nn.Hardtanh())
