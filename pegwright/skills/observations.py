"""What a policy may observe, for a batch of cells. Training and running share it.

Vectors are in the tool's heading frame: the base frame turned by the tool's yaw.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from pegwright.cell.batch import CellBatch
from pegwright.cell.command import PERIOD
from pegwright.cell.parts import MM
from pegwright.cell.pose import Array, Ids, Pose, rotation_from_rpy
from pegwright.models import Tensor


@dataclass
class Aim:
    """Where the peg should end up, and for how many periods the policy has been at it."""

    goal: Pose
    periods: Array


@dataclass(frozen=True)
class Term:
    size: int
    read: Callable[[CellBatch, Aim], Array]
    pairs: tuple[int, ...] = ()  # where the x, y pairs start that turn with the heading


def _grasp_error(cells: CellBatch, aim: Aim) -> Array:
    peg = Pose(cells.now.peg)
    grasp = np.column_stack([peg.apply((0, 0, cells.part.grasp_height)), peg.rpy])
    return Pose(grasp) - Pose(cells.now.tool)


def lowest_edge(cells: CellBatch, peg: Pose) -> Array:
    """The height of the lowest point of any pin."""
    upward = rotation_from_rpy(peg.rpy)[:, 2, :2]
    lowest: Array = peg.vector[:, 2] + (upward @ cells.part.tip_outline.T).min(1)
    return lowest


def _tip_height(cells: CellBatch, aim: Aim) -> Array:
    peg = Pose(cells.now.peg)
    heights = np.column_stack([peg.vector[:, 2], lowest_edge(cells, peg)])
    return heights - aim.goal.vector[:, 2:3] - cells.part.pin_length


def _clearance(cells: CellBatch, aim: Aim) -> Array:
    return np.full((len(aim.periods), 1), cells.part.clearance_mm * MM)


def _clock(cells: CellBatch, aim: Aim) -> Array:
    seconds = aim.periods[:, None] * PERIOD
    phases = seconds * (np.pi, 2 * np.pi)
    return np.hstack([np.minimum(seconds, 4.0), np.sin(phases), np.cos(phases)])


TERMS = {
    "goal_error": Term(6, lambda cells, aim: aim.goal - Pose(cells.now.peg), (0,)),
    "grasp_error": Term(6, _grasp_error, (0,)),
    "tip_height": Term(2, _tip_height),
    "tool_height": Term(1, lambda cells, _: cells.now.tool[:, 2:3] - cells.part.contact_height),
    "tool_rates": Term(6, lambda cells, _: cells.now.tool_rates, (0,)),
    "reference_rates": Term(6, lambda cells, _: cells.now.reference_rates, (0,)),
    "spring": Term(6, lambda cells, _: cells.now.reference - cells.now.tool, (0,)),
    "wrench": Term(6, lambda cells, _: cells.now.wrench, (0, 3)),
    "hand_gap": Term(1, lambda cells, _: cells.now.hand_width[:, None] - cells.part.handle[1]),
    "holding": Term(1, lambda cells, _: cells.now.holding[:, None].astype(float)),
    "max_force": Term(1, lambda cells, _: cells.command.max_force[:, None]),
    "clearance": Term(1, _clearance),
    "clock": Term(5, _clock),
}


class Observer:
    """Builds observations of shape (cells, history, size), newest first."""

    def __init__(self, names: Sequence[str], history: int, cells: int) -> None:
        self._terms = [TERMS[name] for name in names]
        starts = np.cumsum([0] + [term.size for term in self._terms])
        pairs = zip(starts, self._terms, strict=False)
        self._x = np.array([start + at for start, term in pairs for at in term.pairs], dtype=int)
        self._y = self._x + 1
        self._stack = np.zeros((cells, history, starts[-1]), dtype=np.float32)

    def observe(self, cells: CellBatch, aim: Aim) -> Tensor:
        """Call once a period. A cell that has just begun takes the present for its past."""
        values = np.concatenate([term.read(cells, aim) for term in self._terms], axis=1)
        yaw = cells.now.tool[:, 5:]
        cos, sin, x, y = np.cos(yaw), np.sin(yaw), values[:, self._x], values[:, self._y]
        values[:, self._x], values[:, self._y] = cos * x + sin * y, cos * y - sin * x
        self._stack[:, 1:] = self._stack[:, :-1]
        self._stack[:, 0] = values
        begun: Ids = np.flatnonzero(aim.periods == 0)
        if len(begun):
            self._stack[begun] = values[begun, None]
        return self._stack
