"""Plain motions of the arm and the hand."""

from typing import Annotated

import numpy as np
from annotated_types import Ge, Le

from pegwright.cell import limits, panda, peg_state
from pegwright.cell.cell import Cell
from pegwright.cell.parts import MM
from pegwright.cell.pose import Array, Pose
from pegwright.skills.quantities import Metres, Radians, Speed
from pegwright.skills.safeguards import check_grip
from pegwright.skills.skill import Failed, Skill, Steps

_ARRIVED = np.array([1 * MM] * 3 + [0.01] * 3)
_AT_REST = 0.02  # m/s
_BLOCKED_PERIODS = 10
_STALLED = 0.2 * MM  # in one period


def move_to(cell: Cell, goal: Pose, speed: float = limits.MAX_SPEED) -> Steps:
    """Takes the tool to a pose in a straight line. For use in a skill, with `yield from`."""
    if not cell.batch.arm.can_reach(goal):
        raise Failed("out of reach")
    blocked = 0
    while (np.abs(goal - cell.tool) > _ARRIVED).any() or cell.tool_speed > _AT_REST:
        cell.move_towards(goal, speed)
        yield
        pushing = np.linalg.norm(cell.wrench.force) > cell.batch.command.max_force[0] / 2 + 4
        blocked = blocked + 1 if pushing and cell.tool_speed < speed / 4 else 0
        if blocked >= _BLOCKED_PERIODS:
            raise Failed("too much force")


def _shifted(cell: Cell, change: Array) -> Pose:
    """From where the tool is, which contact may have pressed a little out of the workspace."""
    return Pose(cell.tool.vector.clip(limits.LOWEST, limits.HIGHEST) + change)


def _move_hand(cell: Cell, width: float) -> Steps:
    """Until the fingers are there, or something stops them."""
    cell.set_hand(width)
    before = np.inf
    while abs(cell.hand_width - before) > _STALLED:
        before = cell.hand_width
        yield


class _Move(Skill):
    speed: Speed = 0.5
    """The most; near the table the controller allows less."""


class MoveTo(_Move):
    """Moves in a straight line to a pose. Fails with "out of reach" or "too much force"."""

    pose: Pose
    """In the base frame: `x; y; z`, `x; y; z; yaw` or `x; y; z; roll; pitch; yaw`."""
    above: Metres = 0.0
    """Stop this far above the pose."""
    carry: bool = False
    """The pose is for the held peg, not the tool. Fails with "dropped" if none is held."""

    def run(self) -> Steps:
        goal = self.pose.raised(self.above)
        if self.carry:
            check_grip(self.cell)
            goal = goal @ self.cell.batch.tool_from_peg[0].inverse()
        yield from move_to(self.cell, goal, self.speed)


class MoveBy(_Move):
    """Moves the tool along the base frame's axes. Fails with "out of reach" or "too much force"."""

    x: Metres = 0.0
    y: Metres = 0.0
    z: Metres = 0.0
    roll: Radians = 0.0
    pitch: Radians = 0.0
    yaw: Radians = 0.0

    def run(self) -> Steps:
        change = np.array([self.x, self.y, self.z, self.roll, self.pitch, self.yaw])
        yield from move_to(self.cell, _shifted(self.cell, change), self.speed)


class Home(_Move):
    """Takes the tool up clear of the parts, then to where it starts. The hand stays as it is."""

    def run(self) -> Steps:
        tool = self.cell.tool
        if tool.position[2] < self.cell.part.contact_height:
            clear = self.cell.part.contact_height + 20 * MM - tool.position[2]
            yield from move_to(self.cell, _shifted(self.cell, Pose.at(z=clear).vector), self.speed)
        yield from move_to(self.cell, limits.HOME_TOOL, self.speed)


class OpenHand(Skill):
    """Opens the hand. Fails with "jammed" if something stops the fingers."""

    width: Annotated[Metres, Ge(0), Le(panda.HAND_OPENING)] = panda.HAND_OPENING

    def run(self) -> Steps:
        yield from _move_hand(self.cell, self.width)
        if abs(self.cell.hand_width - self.width) > 1 * MM:
            raise Failed("jammed")


class CloseHand(Skill):
    """Closes the hand until the fingers stop, and keeps squeezing. `PegHeld` tells on what."""

    def run(self) -> Steps:
        yield from _move_hand(self.cell, 0.0)
        while self.cell.holding and not peg_state.held(self.cell.batch)[0]:
            yield  # so that a PegHeld that follows has its steady readings


class Release(Skill):
    """Lets go of the peg and draws the hand up."""

    retreat: Annotated[Metres, Ge(0)] = 0.03
    """How far up."""

    def run(self) -> Steps:
        cell = self.cell
        cell.set_hand(panda.HAND_OPENING)
        while cell.hand_width < cell.part.handle[1] + 8 * MM:
            yield
        yield from move_to(cell, _shifted(cell, Pose.at(z=self.retreat).vector))
