"""The parts of a policy network that surround what is learned."""

from itertools import accumulate

import torch
from torch import nn

from pegwright.skills.observations import TERMS
from pegwright.training.task import KEEP_HOLD, USUAL_SCALES, Task, terms_in


class Squash(nn.Module):
    """Normalises observations: tanh(value / size), for each size that the task gives."""

    columns: torch.Tensor
    gains: torch.Tensor
    others: torch.Tensor  # the columns that are taken off, where `is_difference`
    is_difference: torch.Tensor
    centres: torch.Tensor

    def __init__(self, task: type[Task]) -> None:
        super().__init__()
        observes, scales = task.interface.observes, USUAL_SCALES | task.scales
        starts = dict(
            zip(observes, accumulate((TERMS[n].size for n in observes), initial=0), strict=False)
        )
        differences = [
            key for key in scales if key not in TERMS and set(terms_in(key)) <= set(observes)
        ]
        inputs = []
        for key in (*observes, *differences):
            first, last = (starts[terms_in(key)[i]] for i in (0, -1))
            for row in scales[key]:
                centres = task.centres.get(key, [0.0] * len(row))
                inputs += [
                    (first + i, last + i, float(key in differences), centres[i], float(size))
                    for i, size in enumerate(row)
                ]
        columns, others, is_difference, offsets, sizes = map(
            torch.tensor, zip(*inputs, strict=True)
        )
        self.register_buffer("columns", columns)
        self.register_buffer("gains", 1 / sizes)
        self.register_buffer("others", others)
        self.register_buffer("is_difference", is_difference)
        self.register_buffer("centres", offsets)
        self._shifts = bool(differences or task.centres)
        self.size = task.interface.history * len(columns)

    def forward(self, observation: torch.Tensor) -> torch.Tensor:
        values = observation.index_select(2, self.columns)
        if self._shifts:
            values = values - observation.index_select(2, self.others) * self.is_difference
            values = values - self.centres
        return torch.tanh(values * self.gains).flatten(1)


class Hand(nn.Module):
    """Clips a stock learner's actions, and leans the hand's towards `first_hand_action`.

    In a task that keeps hold, the learner has only the motions to choose.
    """

    offsets: torch.Tensor

    def __init__(self, task: type[Task]) -> None:
        super().__init__()
        keeps_hold = task.first_hand_action <= KEEP_HOLD
        self._actions = task.interface.actions
        self.size = self._actions - keeps_hold
        # An action within ±1 must still be able to open the hand, and to close it.
        lean = -1.0 if keeps_hold else min(max(task.first_hand_action, -0.5), 0.5)
        self.register_buffer("offsets", torch.tensor([0.0] * (self._actions - 1) + [lean]))

    def forward(self, actions: torch.Tensor) -> torch.Tensor:
        padded = nn.functional.pad(actions.clamp(-1, 1), (0, self._actions - self.size))
        return (padded + self.offsets).clamp(-1, 1)


def deterministic_policy(squash: Squash, mlp: nn.Module) -> nn.Module:
    """What is exported: observations in SI units to actions within ±1."""
    return nn.Sequential(squash, mlp, nn.Hardtanh())
