"""The three learned skills of an assembly."""

from typing import Annotated

from annotated_types import Ge, Le

from pegwright.cell import peg_state
from pegwright.cell.parts import MM
from pegwright.cell.pose import Pose
from pegwright.skills.insertion import is_seated, seat_of, why_not_seated
from pegwright.skills.policy import PolicySkill
from pegwright.skills.quantities import Metres, Radians
from pegwright.skills.safeguards import ForceLimit, check_grip, check_place
from pegwright.skills.skill import Failed, Timeout

Tilt = Annotated[Radians, Ge(-0.15), Le(0.15)]
_BLOCKED_FORCE = 12.0


class Pick(PolicySkill):
    """Grasps the peg and lifts it. Fails with "missed", "dropped" or "too much force"."""

    peg: Pose
    """Where the peg stands."""
    height: Annotated[Metres, Ge(0.02), Le(0.18)] = 0.05
    """Of the pin tips above the table, at the end."""
    roll: Tilt = 0.0
    """Of the peg at the end."""
    pitch: Tilt = 0.0
    """Of the peg at the end."""
    yaw: Annotated[Radians, Ge(-1.0), Le(1.0)] | None = None
    """Of the peg at the end, in the base frame. By default it is lifted as it stood."""
    model: str = "pick"
    """A model's name, or the path of its folder."""
    timeout: Timeout = 6.0
    """The skill fails if it takes longer."""

    def target(self) -> Pose:
        peg = self.peg
        check_place(peg)
        self.cell.believe_peg_at(peg)
        self._has_opened = False
        yaw = peg.yaw if self.yaw is None else self.yaw
        x, y, _ = peg.position
        return Pose.at(x, y, self.height, self.roll, self.pitch, yaw)

    def is_done(self, target: Pose) -> bool:
        cell = self.cell
        spare = cell.hand_width - cell.part.handle[1]
        self._has_opened |= spare > 0
        blocked = all(reading.wrench[0, 2] > _BLOCKED_FORCE for reading in cell.batch.recent)
        if not cell.holding and (blocked or (self._has_opened and spare < -3 * MM)):
            raise Failed("missed")
        return bool(peg_state.reached(cell.batch, target, 6 * MM, 6 * MM, 0.035)[0])


class _CarryingSkill(PolicySkill):
    hole: Pose
    """The middle of the block's top face."""


class Align(_CarryingSkill):
    """Carries the peg to just above the bores. Fails with "dropped" or "too much force"."""

    hover: Annotated[Metres, Ge(0.003), Le(0.06)] = 0.007
    """The height of the pin tips above the hole, at the end."""
    model: str = "align"
    """A model's name, or the path of its folder."""
    timeout: Timeout = 5.0
    """The skill fails if it takes longer."""

    def target(self) -> Pose:
        return self.hole.raised(self.hover)

    def is_done(self, target: Pose) -> bool:
        check_grip(self.cell)
        return bool(peg_state.reached(self.cell.batch, target, 1.2 * MM, 2 * MM, 0.015)[0])


class Insert(_CarryingSkill):
    """Finds the bores by touch, up to 5 mm from where they should be, and seats the peg.

    When time runs out it fails with "jammed" if the pins are in the bores and with "missed" if they
    are on the block. It may also fail with "dropped" or "too much force".
    """

    max_force: ForceLimit = 7.0
    """The hardest that the arm may push."""
    model: str = "insert"
    """A model's name, or the path of its folder."""
    timeout: Timeout = 8.0
    """The skill fails if it takes longer."""

    def target(self) -> Pose:
        return seat_of(self.cell, self.hole)

    def is_done(self, target: Pose) -> bool:
        return is_seated(self.cell, self.hole)

    def cause_of_timeout(self) -> str:
        return why_not_seated(self.cell, self.hole)
