"""What a policy may observe, for a batch of cells. Training and running share it.

Vectors are in the tool's heading frame: the base frame turned by the tool's yaw. The terms of
Liu et al. (2024), from `peg_pose` on, are in the base frame.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from pegwright.cell.batch import CellBatch
from pegwright.cell.command import PERIOD
from pegwright.cell.parts import MM
from pegwright.cell.pose import Array, Ids, Pose
from pegwright.models import Tensor

_CLOCK_RATES = np.array([np.pi, 2 * np.pi])
_MOST_JOINTS = 7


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
    error = cells.now.peg - cells.now.tool
    # A peg to be grasped is near upright, so its handle leans over by the angles themselves.
    roll, pitch, yaw = cells.now.peg[:, 3:].T
    height = cells.part.grasp_height
    lean = height * (pitch - 1j * roll) * np.exp(1j * yaw)
    error[:, 0] += lean.real
    error[:, 1] += lean.imag
    error[:, 2] += height * np.cos(roll) * np.cos(pitch)
    return error


def lowest_edge(cells: CellBatch, peg: Pose) -> Array:
    """The height of the lowest point of any pin."""
    rise_along_x, rise_along_y = -np.sin(peg.vector[:, 4]), np.sin(peg.vector[:, 3])
    rises = cells.part.tip_outline @ np.array(
        [rise_along_x, rise_along_y * np.cos(peg.vector[:, 4])]
    )
    lowest: Array = peg.vector[:, 2] + rises.min(0)
    return lowest


def _tip_height(cells: CellBatch, aim: Aim) -> Array:
    heights = np.array([cells.now.peg[:, 2], lowest_edge(cells, Pose(cells.now.peg))])
    above: Array = (heights - (aim.goal.vector[:, 2] + cells.part.pin_length)).T
    return above


def _clearance(cells: CellBatch, aim: Aim) -> Array:
    return np.full((len(aim.periods), 1), cells.part.clearance_mm * MM)


def _clock(cells: CellBatch, aim: Aim) -> Array:
    seconds = aim.periods[:, None] * PERIOD
    phases = seconds * _CLOCK_RATES
    return np.concatenate([np.minimum(seconds, 4.0), np.sin(phases), np.cos(phases)], axis=1)


def _with_quaternion(pose: Array) -> Array:
    """x, y, z and the quaternion's x, y, z, w."""
    return np.hstack([pose[:, :3], Pose(pose).quat_xyzw])


def _joints(cells: CellBatch, aim: Aim) -> Array:
    """A joint that the arm lacks reads 0."""
    joints = cells.now.joints
    return np.hstack([joints, np.zeros((len(joints), _MOST_JOINTS - joints.shape[1]))])


TERMS = {
    "goal_error": Term(6, lambda cells, aim: aim.goal.vector - cells.now.peg, (0,)),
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
    "peg_pose": Term(7, lambda cells, _: _with_quaternion(cells.now.peg)),
    "goal_pose": Term(7, lambda _, aim: _with_quaternion(aim.goal.vector)),
    "goal_position": Term(3, lambda _, aim: aim.goal.position),
    "tool_pose": Term(7, lambda cells, _: _with_quaternion(cells.now.tool)),  # from joint angles
    "joints": Term(_MOST_JOINTS, _joints),
    "fingers": Term(2, lambda cells, _: cells.now.hand_width[:, None].repeat(2, axis=1) / 2),
    "force": Term(3, lambda cells, _: cells.now.wrench[:, :3]),
}


@cache
def _layout(names: tuple[str, ...]) -> tuple[list[Term], Ids, int]:
    """The terms, the columns of their x, y pairs, and the columns in all."""
    terms = [TERMS[name] for name in names]
    starts = np.cumsum([0] + [term.size for term in terms])
    pairs = [
        s + at + k for s, t in zip(starts, terms, strict=False) for at in t.pairs for k in (0, 1)
    ]
    return terms, np.array(pairs, dtype=np.intp), int(starts[-1])


class Observer:
    """Builds observations of shape (cells, history, size), newest first."""

    def __init__(self, names: tuple[str, ...], history: int, cells: int) -> None:
        self._terms, self._pairs, size = _layout(names)
        self.stack = np.zeros((cells, history, size), dtype=np.float32)

    def preview(self, cells: CellBatch, aim: Aim) -> Tensor:
        """What `observe` would give, without moving the history on."""
        before = self.stack.copy()
        seen = self.observe(cells, aim).copy()
        self.stack[:] = before
        return seen

    def observe(self, cells: CellBatch, aim: Aim) -> Tensor:
        """Call once a period. A cell that has just begun takes the present for its past."""
        values = np.concatenate([term.read(cells, aim) for term in self._terms], axis=1)
        # As complex numbers, all the pairs turn in one multiplication.
        pairs = values.take(self._pairs, axis=1).view(complex) * np.exp(-1j * cells.now.tool[:, 5:])
        values[:, self._pairs] = pairs.view(float)
        self.stack[:, 1:] = self.stack[:, :-1]
        self.stack[:, 0] = values
        if not aim.periods.all():
            begun = aim.periods == 0
            self.stack[begun] = values[begun, None]
        return self.stack
