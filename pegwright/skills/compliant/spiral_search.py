"""Finds the bores by sliding the pressed peg along a spiral."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

import numpy as np
from annotated_types import Ge, Le

from pegwright.cell import limits
from pegwright.cell.command import PERIOD
from pegwright.cell.parts import MM
from pegwright.cell.pose import Pose
from pegwright.skills.compliant.force_control import CompliantInsertion
from pegwright.skills.compliant.laws import Compliance, has_entered, impedance_motion
from pegwright.skills.quantities import Metres, MetresPerSecond, Radians, Seconds
from pegwright.skills.skill import Steps

_WIDEST_STEP = 0.6  # rad a period; with more, the first turns would be polygons
_SURFACE_PERIODS = 20  # over which the height of the block's face is taken
_SINKING_PERIODS = 6


def spiral(pitch: float, radius: float, speed: float) -> Iterator[tuple[float, float]]:
    """x and y for each period along r = pitch θ / 2π, out to `radius`."""
    angle, growth = 0.0, pitch / (2 * np.pi)
    while growth * angle <= radius:
        yield growth * angle * np.cos(angle), growth * angle * np.sin(angle)
        angle += min(speed * PERIOD / (growth * np.hypot(1, angle)), _WIDEST_STEP)


class SpiralInsert(CompliantInsertion):
    """Slides the pressed peg along a spiral, sweeping its yaw, until the pins drop in.

    Fails with "missed" at the end of the spiral, and otherwise as `Insert` does.
    """

    pitch: Annotated[Metres, Ge(0.0003), Le(0.004)] = 0.0012
    """The distance between turns."""
    radius: Annotated[Metres, Ge(0.001), Le(0.012)] = 0.007
    """Where the spiral ends. Friction keeps the peg a little inside it."""
    speed: Annotated[MetresPerSecond, Ge(0.002), Le(limits.CONTACT_SPEED)] = 0.02
    """Along the spiral."""
    sweep: Annotated[Radians, Ge(0), Le(0.1)] = 0.015
    """How far the yaw swings each way."""
    sweep_period: Annotated[Seconds, Ge(0.3), Le(3)] = 0.7
    """The time for one swing there and back."""
    drop: Annotated[Metres, Ge(0.0001), Le(0.001)] = 0.0002
    """Pins that sink this far have found the chamfers, and the search waits for them to enter."""

    def steer(self) -> Steps:
        cell, seat, pressing = self.cell, self.seat, self.comply()
        limp = replace(pressing, stiffness=0.0, yaw_stiffness=0.0)
        while self.depth < -0.5 * MM:
            yield from self._press(seat, pressing)
        heights = []
        for aim in self._aims(seat):
            yield from self._press(aim, pressing)
            heights.append(cell.batch.now.peg[0, 2])
            if heights[-1] < np.median(heights[-_SURFACE_PERIODS:]) - self.drop:
                for _ in range(_SINKING_PERIODS):
                    yield from self._press(aim, limp)
            while has_entered(cell.batch, seat)[0]:
                yield from self._press(aim, limp)

    def _press(self, aim: Pose, compliance: Compliance) -> Steps:
        self.cell.move_by(*impedance_motion(self.cell.batch, aim, compliance)[0])
        yield

    def _aims(self, seat: Pose) -> Iterator[Pose]:
        for periods, (x, y) in enumerate(spiral(self.pitch, self.radius, self.speed)):
            yaw = self.sweep * np.sin(2 * np.pi * periods * PERIOD / self.sweep_period)
            yield seat @ Pose.at(x, y, yaw=yaw)
