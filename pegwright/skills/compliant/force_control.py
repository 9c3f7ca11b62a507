"""Insertions that press the peg on the bores and let the chamfers guide it."""

from collections.abc import Iterator
from itertools import count
from typing import Annotated

import numpy as np
from annotated_types import Ge, Le

from pegwright.cell import limits
from pegwright.cell.command import PERIOD
from pegwright.cell.parts import MM
from pegwright.cell.pose import Pose
from pegwright.skills.compliant.guarded_move import TouchSpeed
from pegwright.skills.compliant.laws import (
    ARM_STIFFNESS,
    Compliance,
    Pid,
    hanging_wrench,
    impedance_motion,
    pid_motion,
)
from pegwright.skills.insertion import Insertion
from pegwright.skills.quantities import Metres, Newtons, Seconds
from pegwright.skills.skill import Steps
from pegwright.trees import Unit

Press = Annotated[Newtons, Ge(1), Le(limits.MAX_FORCE)]
_AngularStiffness = Annotated[float, Unit("Nm/rad"), Ge(0.2), Le(ARM_STIFFNESS[1])]


class CompliantInsertion(Insertion):
    """An insertion in which the peg gives way about a remote centre of compliance."""

    press: Press = Compliance.press
    """The push on the block, at most `max_force`. Once the pins are in, it is `max_force`."""
    stiffness: Annotated[float, Unit("N/m"), Ge(100), Le(ARM_STIFFNESS[0])] = Compliance.stiffness
    """Sideways, until the pins are in."""
    tilt_stiffness: _AngularStiffness = Compliance.tilt_stiffness
    """Of roll and pitch about the centre of compliance."""
    yaw_stiffness: _AngularStiffness = Compliance.yaw_stiffness
    """Of yaw, until the pins are in."""
    centre: Annotated[Metres, Ge(-0.05), Le(0.05)] = 0.0
    """The height of the centre of compliance above the pin tips."""
    touch_speed: TouchSpeed = Compliance.touch_speed
    """Of the descent, where the peg may meet the block's face or its seat."""

    def comply(self) -> Compliance:
        """Softens the arm, and returns what the ports ask for."""
        self.cell.set_stiffness(*ARM_STIFFNESS)
        springs = self.stiffness, self.tilt_stiffness, self.yaw_stiffness
        return Compliance(self.press, *springs, (0.0, 0.0, self.centre), self.touch_speed)


class _DitheredInsertion(CompliantInsertion):
    dither: Annotated[Metres, Ge(0), Le(0.002)] = 0.001
    """The radius of a circle that the aim runs round, so that friction cannot hold the pins."""
    dither_period: Annotated[Seconds, Ge(0.3), Le(3)] = 1.0
    """The time for one circle."""

    def aims(self) -> Iterator[Pose]:
        """One a period: the seat, and from the first touch on a circle round it."""
        seat = self.seat
        while self.depth < -0.5 * MM:
            yield seat
        for periods in count():
            turns = periods * PERIOD / self.dither_period
            radius, angle = self.dither * min(turns, 1.0), 2 * np.pi * turns
            yield seat @ Pose.at(radius * np.cos(angle), radius * np.sin(angle))


class ImpedanceInsert(_DitheredInsertion):
    """Presses the peg in as if it hung on springs at the centre of compliance. Does not search.

    Fails as `Insert` does.
    """

    def steer(self) -> Steps:
        cell, compliance = self.cell, self.comply()
        for aim in self.aims():
            cell.move_by(*impedance_motion(cell.batch, aim, compliance)[0])
            yield


class PidInsert(_DitheredInsertion):
    """Presses the peg in with a position loop under a PID force loop. Does not search.

    It must start clear of the block, where it zeroes the force sensor. Fails as `Insert` does.
    """

    proportional: Annotated[float, Ge(0), Le(1)] = Pid.proportional
    """The share of a change in the force's error that one period makes up for."""
    integral: Annotated[float, Ge(0.05), Le(1)] = Pid.integral
    """The share of the force's error that one period makes up for."""
    derivative: Annotated[float, Ge(0), Le(0.5)] = Pid.derivative
    """The same for the error's second difference."""

    def steer(self) -> Steps:
        cell, compliance = self.cell, self.comply()
        gains = Pid(self.proportional, self.integral, self.derivative)
        tare = hanging_wrench(cell.batch)
        for aim in self.aims():
            cell.move_by(*pid_motion(cell.batch, aim, compliance, gains, tare)[0])
            yield
