"""Conditions on the peg's state. They read sensors only, and need three readings in a row."""

from typing import Annotated

from annotated_types import Gt

from pegwright.cell import peg_state
from pegwright.cell.pose import Pose
from pegwright.skills.quantities import Metres, Radians
from pegwright.skills.skill import CheckedCondition


class PegHeld(CheckedCondition):
    """Succeeds while the hand squeezes the peg's handle."""

    def holds(self) -> bool:
        return bool(peg_state.held(self.cell.batch)[0])


class PegLifted(CheckedCondition):
    """Succeeds while the peg is held clear of the table."""

    height: Annotated[Metres, Gt(0)] = 0.015
    """The least height of the pin tips."""

    def holds(self) -> bool:
        return bool(peg_state.lifted(self.cell.batch, self.height)[0])


class PegAligned(CheckedCondition):
    """Succeeds while the peg is held in line with the bores, just above them or in them."""

    hole: Pose
    tolerance: Annotated[Metres, Gt(0)] = 0.0015
    """Sideways."""
    angle: Annotated[Radians, Gt(0)] = 0.025
    """The tolerance of roll, pitch and yaw."""
    height: Annotated[Metres, Gt(0)] = 0.025
    """The greatest height of the pin tips above the hole."""

    def holds(self) -> bool:
        depth = self.cell.part.pin_length + 0.001
        middle, half = self.hole.raised((self.height - depth) / 2), (self.height + depth) / 2
        return bool(peg_state.reached(self.cell.batch, middle, self.tolerance, half, self.angle)[0])


class PegInserted(CheckedCondition):
    """Succeeds once the hole has stopped the peg at full depth, also after the hand lets go."""

    hole: Pose

    def holds(self) -> bool:
        return bool(peg_state.inserted(self.cell.batch, self.hole)[0])
