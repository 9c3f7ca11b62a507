"""Conditions on the peg's state. They read sensors only, and need three readings in a row."""

from typing import Annotated

from annotated_types import Gt

from pegwright.cell import peg_state
from pegwright.cell.pose import Mask, Pose
from pegwright.skills.quantities import Metres, Radians
from pegwright.skills.skill import CellCondition
from pegwright.trees import Status


def _status(state: Mask) -> Status:
    return Status.SUCCESS if state[0] else Status.FAILURE


class PegHeld(CellCondition):
    """Succeeds while the hand squeezes the peg's handle."""

    def update(self) -> Status:
        return _status(peg_state.held(self.cell.batch))


class PegLifted(CellCondition):
    """Succeeds while the peg is held clear of the table."""

    height: Annotated[Metres, Gt(0)] = 0.015
    """The least height of the pin tips."""

    def update(self) -> Status:
        return _status(peg_state.lifted(self.cell.batch, self.height))


class PegAligned(CellCondition):
    """Succeeds while the peg is held in line with the bores, just above them or in them."""

    hole: Pose
    tolerance: Annotated[Metres, Gt(0)] = 0.0015
    """Sideways."""
    angle: Annotated[Radians, Gt(0)] = 0.025
    """The tolerance of roll, pitch and yaw."""
    height: Annotated[Metres, Gt(0)] = 0.025
    """The greatest height of the pin tips above the hole."""

    def update(self) -> Status:
        depth = self.cell.part.pin_length + 0.001
        middle, half = self.hole.raised((self.height - depth) / 2), (self.height + depth) / 2
        return _status(peg_state.reached(self.cell.batch, middle, self.tolerance, half, self.angle))


class PegInserted(CellCondition):
    """Succeeds once the hole has stopped the peg at full depth, also after the hand lets go."""

    hole: Pose

    def update(self) -> Status:
        return _status(peg_state.inserted(self.cell.batch, self.hole))
