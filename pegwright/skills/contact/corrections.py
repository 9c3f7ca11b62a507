"""A corrective motion for each contact state.

A `Switch` starts and halts them as the state changes, so none counts time from its start.
"""

from typing import Annotated

import numpy as np
from annotated_types import Ge, Gt, Le

from pegwright.cell import limits
from pegwright.cell.parts import MM
from pegwright.cell.pose import Array, Pose
from pegwright.skills.insertion import Insertion
from pegwright.skills.quantities import Metres, MetresPerSecond, Newtons, Seconds
from pegwright.skills.skill import Failed, Steps
from pegwright.trees import InOut

Creep = Annotated[MetresPerSecond, Gt(0), Le(limits.CONTACT_SPEED)]

# Soft enough to let the bores turn the peg, so that it seldom jams.
_STIFFNESS = (2000.0, 15.0)
_LINED_UP = 0.3 * MM
_CLEAR = 1 * MM  # of the top face
_SINKING = 0.003  # m/s, which is clear of the joints' noise
_MOST_FRICTION = 0.65  # of the press, with some to spare for the arm's inertia
_SHARPEST_TURN = 0.8  # rad a period
_LANDING = 0.015  # m/s
_BRAKING = 8.0  # m/s for each metre that is left, which the arm's mass can follow
_SLOW_WITHIN = 2.5 * MM  # of the top face or the seat
_NEW_SEARCH = 1.0  # s off the surface


class _Correction(Insertion):
    def steer(self) -> Steps:
        while True:
            self.cell.set_stiffness(*_STIFFNESS)
            self.correct()
            yield

    def correct(self) -> None:
        """Commands one period's motion."""
        raise NotImplementedError

    @property
    def _spring(self) -> Array:
        """How far the controller's reference is ahead of the tool."""
        now = self.cell.batch.now
        return Pose(now.reference[0]) - Pose(now.tool[0])

    @property
    def _way(self) -> Array:
        """The motion that would make the controller pull the peg into line with the hole."""
        batch = self.cell.batch
        return self.hole - Pose(batch.now.reference[0]) @ batch.tool_from_peg[0]


class _Lowering(_Correction):
    speed: Creep = 0.04
    landing: Creep = _LANDING
    """The speed near the top face and near the seat. The blow there grows with it."""

    @property
    def _step(self) -> float:
        """How far to go down in this period."""
        part, depth = self.cell.part, self.depth
        left = (part.pin_length if depth > part.chamfer_mm * MM + _CLEAR else 0.0) - depth
        braked = self.landing + _BRAKING * max(left - _SLOW_WITHIN, 0.0)
        return min(self.speed, braked) * self.cell.period


class Descend(_Lowering):
    """For `free`: lines the peg up while it is above the block, and lowers it."""

    def correct(self) -> None:
        motion, step = np.zeros(6), self._step
        if self.depth < -_CLEAR:
            motion = 0.6 * self._way
            if np.hypot(*self._way[:2]) > _LINED_UP:
                step = min(step, (-self.depth - _CLEAR) / 2)
        motion[2] = -step
        self.cell.move_by(*motion)


class SearchSurface(_Correction):
    """For `surface`: presses on the block and spirals outwards from where the bores should be.

    It fails with "missed" at the spiral's edge.
    """

    force: Annotated[Newtons, Gt(0), Le(limits.MAX_FORCE)] = 5.5
    """Of the press."""
    speed: Creep = 0.02
    pitch: Annotated[Metres, Gt(0)] = 0.0008
    """Between two turns. It should be less than the clearance and twice the chamfer together."""
    radius: Annotated[Metres, Gt(0), Le(0.012)] = 0.007
    """Of the last turn."""
    widest_gap: Annotated[Metres, Ge(0)] = 0.0004
    """A peg that lands or bounces this far beyond what has been searched is brought back in."""
    searched: InOut[Metres] = 0.0
    """The radius covered so far. It outlasts a halt, since a bounce halts the search."""
    searched_at: InOut[Seconds] = -10.0
    """When it last searched. After a second off the surface it begins anew."""

    def correct(self) -> None:
        if self.clock() - self.searched_at > _NEW_SEARCH:
            self.searched = 0.0
        self.searched_at = self.clock()
        spring = self._spring
        sinking = self.cell.batch.now.tool_rates[0, 2] < -_SINKING
        caught = np.hypot(*spring[:2]) * _STIFFNESS[0] > _MOST_FRICTION * self.force
        # A chamfer has the pins, and will lead them in if the arm lets it.
        motion = -spring if sinking or caught else self._spiral()
        motion[2] = 0.7 * (-self.force / _STIFFNESS[0] - spring[2])
        self.cell.move_by(*motion)

    def _spiral(self) -> Array:
        """A step along the spiral that passes through the present place, or else inwards."""
        way = self._way
        place = -complex(*way[:2])
        distance = abs(place)
        if distance > self.radius:
            raise Failed("missed")
        step = self.speed * self.cell.period
        turn = min(step / max(distance, 1e-6), _SHARPEST_TURN)
        growth = self.pitch * turn / (2 * np.pi)
        distance = float(np.clip(self.searched + self.widest_gap, distance - step / 2, distance))
        self.searched = min(self.searched, distance) + growth
        slide = (distance + growth) * np.exp(1j * (np.angle(place) + turn)) - place
        return np.array([slide.real, slide.imag, 0, *way[3:] / 2])


class YieldSideways(_Lowering):
    """For `one-point`: gives way to the wall that the pins rub on, and goes on down."""

    def correct(self) -> None:
        x, y = -0.7 * self._spring[:2]
        self.cell.move_by(x, y, -self._step)


class Straighten(_Lowering):
    """For `two-point`: lets the bores shift and turn the peg, and goes on down more slowly."""

    speed: Creep = 0.025

    def correct(self) -> None:
        motion = -0.7 * self._spring
        motion[2] = -self._step
        self.cell.move_by(*motion)


class Unjam(_Correction):
    """For `jammed`: draws the peg back, which undoes a wedge, and turns it towards upright."""

    speed: Creep = 0.015

    def correct(self) -> None:
        motion = -0.7 * self._spring
        motion[2] = self.speed * self.cell.period
        motion[3:5] = 0.3 * self._way[3:5]
        self.cell.move_by(*motion)


class PressHome(_Correction):
    """For `seated`: presses until the wrist has felt the hole stop the peg at full depth."""

    speed: Creep = _LANDING

    def correct(self) -> None:
        step = min(self.speed * self.cell.period, self.max_force / _STIFFNESS[0] / 2)
        self.cell.move_by(z=-step)
