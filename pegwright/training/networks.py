"""The parts of a policy network that surround PPO's MLP."""

import torch
from torch import nn

from pegwright.training.task import Task


class Squash(nn.Module):
    """Normalises observations: tanh(value / size), for each size that the task gives."""

    columns: torch.Tensor
    gains: torch.Tensor

    def __init__(self, task: Task) -> None:
        super().__init__()
        columns: list[int] = []
        sizes: list[float] = []
        start = 0
        for name in task.interface.observes:
            for row in task.scales[name]:
                columns += range(start, start + len(row))
                sizes += row
            start = columns[-1] + 1
        self.register_buffer("columns", torch.tensor(columns))
        self.register_buffer("gains", 1 / torch.tensor(sizes))

    def forward(self, observation: torch.Tensor) -> torch.Tensor:
        return torch.tanh(observation.index_select(2, self.columns) * self.gains).flatten(1)


def deterministic_policy(squash: Squash, mlp: nn.Module) -> nn.Module:
    """What is exported: observations in SI units to actions within ±1."""
    return nn.Sequential(squash, mlp, nn.Hardtanh())
