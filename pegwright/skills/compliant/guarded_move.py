"""A straight move that ends at the first touch."""

import math
from collections.abc import Generator, Mapping
from typing import Annotated

import numpy as np
from annotated_types import Ge, Le

from pegwright.cell import limits
from pegwright.cell.batch import STEADY_READINGS
from pegwright.cell.cell import Cell
from pegwright.cell.pose import Array, Pose
from pegwright.skills.compliant.laws import hanging_wrench
from pegwright.skills.quantities import Metres, MetresPerSecond, Newtons
from pegwright.skills.skill import Failed, Skill, Steps
from pegwright.trees import Out

TouchSpeed = Annotated[MetresPerSecond, Ge(0.002), Le(limits.CONTACT_SPEED)]

# The arm must be able to push past the threshold whatever the error of the tare.
_SPARE_FORCE = 3.0


def move_to_contact(
    cell: Cell, way: Array, speed: float, force: float
) -> Generator[None, None, bool]:
    """Moves by `way` [m] at most, and returns whether `force` came to oppose it.

    For use in a skill, with `yield from`. Forces count from what the sensor read at the start.
    """
    start, length = cell.tool.position, math.hypot(*way)
    direction, tare = way / length, hanging_wrench(cell.batch)[0, :3]
    step = Pose.at(*direction * speed * cell.period).vector
    while (tare - cell.wrench.force) @ direction < force:
        if (cell.tool.position - start) @ direction >= length:
            return False
        if not cell.batch.arm.can_reach(Pose(cell.tool.vector + step)):
            raise Failed("out of reach")
        cell.move_by(*step)
        yield
    return True


class MoveToContact(Skill):
    """Moves in a straight line until the wrist feels something in the way.

    Fails with "missed" if it goes all the way and meets nothing, or with "out of reach".
    """

    x: Metres = 0.0
    """The furthest to go along the base frame's x."""
    y: Metres = 0.0
    """The same along y."""
    z: Metres = 0.0
    """The same along z. Down is negative."""
    speed: TouchSpeed = 0.015
    """A faster arm strikes harder."""
    force: Annotated[Newtons, Ge(2.5), Le(limits.MAX_FORCE - _SPARE_FORCE)] = 3.0
    """What counts as a touch, over the sensor's reading at the start."""
    contact: Out[Pose]
    """Of the tool, at the touch."""

    @classmethod
    def check_ports(cls, literals: Mapping[str, object]) -> None:
        if all(literals.get(axis) == 0 for axis in "xyz"):
            raise ValueError("it has nowhere to go. Give x, y or z, such as z: -50 mm.")

    def run(self) -> Steps:
        cell, way = self.cell, np.array([self.x, self.y, self.z])
        if not way.any():
            raise Failed("missed")
        cell.limit_force(self.force + _SPARE_FORCE)
        for _ in range(STEADY_READINGS):
            yield  # the tare needs readings from which the last skill's push has gone
        if not (yield from move_to_contact(cell, way, self.speed, self.force)):
            raise Failed("missed")
        self.contact = cell.tool
