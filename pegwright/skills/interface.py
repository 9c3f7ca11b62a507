"""What passes between a policy and the cell: its manifest, and the decoding of its actions."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import AfterValidator, Field, PositiveFloat, model_validator

from pegwright.cell import panda, peg_state
from pegwright.cell.batch import CellBatch
from pegwright.cell.command import RATE, STIFFNESS
from pegwright.cell.parts import MM
from pegwright.cell.pose import Array, Mask, Pose, turned, wrap
from pegwright.cell.spec import Spec
from pegwright.models import Manifest, Tensor
from pegwright.skills.observations import TERMS

ACTIONS = 7  # change of x, y, z, roll, pitch and yaw, and the hand
TOLERANCE, ANGLE = 2 * MM, 0.03  # how near to its goal the peg must end, unless a tree says
_LET_GO = 4 * MM  # beyond the handle's width
_Step = Annotated[float, Field(ge=-10, le=10)]  # a negative one reverses the axis


def _known_term(name: str) -> str:
    if name not in TERMS:
        raise ValueError(f"'{name}' cannot be observed. These can: {', '.join(TERMS)}")
    return name


def _cell_rate(rate: float) -> float:
    if rate != RATE:
        raise ValueError(f"the policy expects {rate:g} Hz, and the cell runs at {RATE} Hz")
    return rate


class Interface(Spec):
    observes: Annotated[
        tuple[Annotated[str, AfterValidator(_known_term)], ...], Field(min_length=1)
    ]
    history: Annotated[int, Field(ge=1, le=100)] = 1
    rate_hz: Annotated[float, AfterValidator(_cell_rate)] = RATE
    largest_step: tuple[_Step, _Step, _Step, _Step, _Step, _Step]  # for an action of 1 [m, rad]
    turns_about: Literal["tool", "peg"] = "tool"
    turns_by: Literal["angles", "quaternion"] = "angles"
    stiffness: tuple[PositiveFloat, PositiveFloat] = STIFFNESS
    ends: Literal["held", "released"] = "held"  # what becomes of the peg at the goal

    @model_validator(mode="after")
    def _quaternions_turn_the_tool(self) -> Self:
        if self.turns_by == "quaternion" and self.turns_about == "peg":
            raise ValueError("a quaternion turns about the tool. Set turns_about to tool")
        return self

    @property
    def actions(self) -> int:
        return ACTIONS + (self.turns_by == "quaternion")

    def command(self, cells: CellBatch, actions: Tensor | Array) -> None:
        """Actions (cells, 7 or 8) lie within ±1. A positive last one opens the hand."""
        decode = self._by_angles if self.turns_by == "angles" else self._by_quaternion
        cells.command.motion[:] = decode(cells, actions[:, :-1].astype(float))
        cells.command.stiffness[:] = self.stiffness
        cells.command.hand_width[:] = np.where(actions[:, -1] > 0, panda.HAND_OPENING, 0.0)

    def _by_angles(self, cells: CellBatch, actions: Array) -> Array:
        motion = _scaled(actions, self.largest_step)
        if self.turns_about == "peg":
            below = cells.tool_from_peg.vector[:, 2]
            motion[:, 0] -= motion[:, 4] * below
            motion[:, 1] += motion[:, 3] * below
        return turned(motion, cells.now.tool[:, 5])

    def _by_quaternion(self, cells: CellBatch, actions: Array) -> Array:
        """Equations 3 and 4 of Liu et al. (2024): differences of x, y, z and of quat_xyzw."""
        halves = [angle / 2 for angle in self.largest_step[3:]]  # as a quaternion holds them
        step = _scaled(actions, (*self.largest_step[:3], *halves, max(halves)))
        tool = Pose(cells.now.tool)
        return np.hstack([step[:, :3], wrap(_rpy_of(tool.quat_xyzw + step[:, 3:]) - tool.rpy)])

    def arrived(self, cells: CellBatch, goal: Pose, tolerance: float, angle: float) -> Mask:
        """Whether the sensors say that the policy's work is done."""
        if self.ends == "held":
            return peg_state.reached(cells, goal, tolerance, tolerance, angle)
        # The cell's belief stays where the hand let go, which is true only of a peg that stood.
        error = np.abs(goal - Pose(cells.now.peg))
        near = np.maximum(np.hypot(error[:, 0], error[:, 1]), error[:, 2]) <= tolerance
        done: Mask = let_go(cells) & cells.now.supported & near & (error[:, 3:] <= angle).all(1)
        return done


def _scaled(actions: Array, largest: tuple[float, ...]) -> Array:
    """The cubic keeps fine steps within reach of a policy that also takes long ones."""
    return actions * ((0.2 + 0.8 * actions * actions) * largest)


def _rpy_of(quat_xyzw: Array) -> Array:
    """Of quaternions of any length."""
    x, y, z, w = (quat_xyzw / np.linalg.norm(quat_xyzw, axis=1, keepdims=True)).T
    roll = np.arctan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y))
    yaw = np.arctan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))
    return np.column_stack([roll, np.arcsin(np.clip(2 * (w * y - z * x), -1, 1)), yaw])


def let_go(cells: CellBatch) -> Mask:
    """The pads have been clear of the handle for three readings."""
    widths = np.array([reading.hand_width for reading in cells.recent])
    clear: Mask = widths.min(0) > cells.part.handle[1] + _LET_GO
    return clear


class PolicyManifest(Manifest):
    interface: Interface

    def shapes(self) -> tuple[list[int], list[int]]:
        size = sum(TERMS[name].size for name in self.interface.observes)
        return [self.interface.history, size], [self.interface.actions]
