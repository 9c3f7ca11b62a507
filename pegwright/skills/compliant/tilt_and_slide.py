"""Finds the bores with the edge of a tilted pin, and no force sensor."""

from collections.abc import Generator
from typing import Annotated

import numpy as np
from annotated_types import Ge, Le

from pegwright.cell import limits
from pegwright.cell.command import PERIOD
from pegwright.cell.parts import MM
from pegwright.cell.pose import Array, Pose
from pegwright.skills.compliant.force_control import Press
from pegwright.skills.compliant.guarded_move import TouchSpeed
from pegwright.skills.compliant.laws import (
    ARM_STIFFNESS,
    Compliance,
    about_tool,
    exerting,
    impedance_motion,
    wanted_wrench,
)
from pegwright.skills.insertion import Insertion
from pegwright.skills.quantities import Metres, MetresPerSecond, Newtons, Radians
from pegwright.skills.skill import Steps
from pegwright.trees import Unit

# A soft arm has little drag, and so lets the rim steer the pin sideways.
_SLIDING_STIFFNESS = (800.0, 30.0)
_SEATING_STIFFNESS = 15.0  # Nm/rad; with much less, the hand's momentum tips the peg over
_UPRIGHT, _EASING_RATE = 0.005, 6.0  # rad, 1/s
_HOVER = 1.5 * MM
_STALL_PERIODS, _STALL_DISTANCE = 4, 0.3 * MM


class TiltInsert(Insertion):
    """Tilts the peg, slides its lowest edge into a bore, and rights it there.

    The rim steers the edge as a funnel would. The motion follows from the part's shape and the
    arm's pose alone; the force sensor only judges the end. Fails as `Insert` does.
    """

    tilt: Annotated[Radians, Ge(0.03), Le(0.22)] = 0.18
    """More dips the edge deeper."""
    run_up: Annotated[Metres, Ge(0.001), Le(0.012)] = 0.007
    """How far short of the hole the slide starts. It should exceed the hole's error."""
    press: Press = 5.0
    """The push down during the slide."""
    slide: Annotated[Newtons, Ge(0.5), Le(10)] = 3.0
    """The push along: enough to beat friction, and too little to climb out of the bore."""
    speed: Annotated[MetresPerSecond, Ge(0.005), Le(0.03)] = 0.012
    """Of the slide. A slow one gives the rim time to steer."""
    righting_speed: Annotated[float, Unit("rad/s"), Ge(0.05), Le(limits.CONTACT_TURN_RATE)] = 0.3
    """At which the tilt is taken out."""
    righting_press: Press = 2.5
    """The push down meanwhile. A hard one wedges the tilted pin."""
    touch_speed: TouchSpeed = Compliance.touch_speed
    """Of the descent, where the peg may meet the block's face or its seat."""

    def steer(self) -> Steps:
        cell = self.cell
        # Tilted towards it, the corner furthest from the middle is the lowest of all.
        corners = cell.part.tip_outline
        self._edge = np.append(corners[np.linalg.norm(corners, axis=1).argmax()], 0.0)
        self._ahead = self._edge / np.linalg.norm(self._edge)
        yield from self._hover()
        cell.set_stiffness(*_SLIDING_STIFFNESS)
        while self.depth < -0.4 * MM:
            yield from self._push(self.tilt, 0.0, self.press)
        # Each pass that misses leaves the edge nearer to the bore's middle line.
        while not (yield from self._slide(1)):
            yield from self._slide(-1)
        cell.set_stiffness(*ARM_STIFFNESS)
        tilt = self.tilt
        while tilt > _UPRIGHT:
            # Easing out, or the hand's momentum would carry it past upright and wedge the pins.
            tilt -= min(self.righting_speed, _EASING_RATE * tilt) * PERIOD
            yield from self._push(tilt, self.slide * tilt / self.tilt, self.righting_press)
        upright = Compliance(self.press, 0.0, _SEATING_STIFFNESS, 0.0, (0, 0, 0), self.touch_speed)
        while True:
            cell.move_by(*impedance_motion(cell.batch, self.seat, upright)[0])
            yield

    def _leaning(self, tilt: float) -> Pose:
        """A turn that lowers the leading edge."""
        return Pose.at(roll=-tilt * self._ahead[1], pitch=tilt * self._ahead[0])

    def _hover(self) -> Steps:
        """To just above the block, tilted, with the edge short of its bore's far side."""
        cell, lean = self.cell, self._leaning(self.tilt)
        shift = self._edge - self.run_up * self._ahead + (0, 0, _HOVER) - lean.apply(self._edge)
        peg = self.hole @ Pose.at(*shift) @ lean
        goal = peg @ cell.batch.tool_from_peg[0].inverse()
        while (np.abs(goal - cell.tool) > [1 * MM] * 3 + [0.02] * 3).any():
            cell.move_towards(goal)
            yield

    def _slide(self, sense: int) -> Generator[None, None, bool]:
        """Forwards (1) or back (-1), to `run_up` past the hole. Returns whether the edge stuck."""
        way, goal = sense * self.hole.rotation @ self._ahead, self.hole.apply(self._edge)
        # The push takes time to build up, during which the edge stands still.
        building = int(self.slide / (_SLIDING_STIFFNESS[0] * self.speed * PERIOD))
        places: list[float] = []
        while not places or places[-1] < self.run_up:
            yield from self._push(self.tilt, sense * self.slide, self.press)
            places.append(float((self._edge_world()[0] - goal) @ way))
            lately = places[-_STALL_PERIODS - 1 :]
            if len(places) > building + _STALL_PERIODS and lately[-1] - lately[0] < _STALL_DISTANCE:
                return True
        return False

    def _edge_world(self) -> Array:
        return Pose(self.cell.batch.now.peg).apply(self._edge)

    def _push(self, tilt: float, along: float, down: float) -> Steps:
        """One period of holding a tilt and pushing on the edge, which is free to go aside."""
        batch, seat = self.cell.batch, self.seat
        x, y, z = self._edge
        free = Compliance(
            down, 0.0, batch.command.stiffness[0, 1], Compliance.yaw_stiffness, (x, y, z)
        )
        wrench = wanted_wrench(batch, batch.now, seat @ self._leaning(tilt), free)
        ahead_world = self.hole.rotation @ self._ahead
        wrench += about_tool(batch.now, along * ahead_world[None], self._edge_world())
        motion = exerting(batch, wrench)[0]
        motion[2] = max(motion[2], -self.touch_speed * PERIOD)
        if along:
            way = np.sign(along) * ahead_world
            motion[:3] -= way * max(motion[:3] @ way - self.speed * PERIOD, 0.0)
        self.cell.move_by(*motion)
        yield
