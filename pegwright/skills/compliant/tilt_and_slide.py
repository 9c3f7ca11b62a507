"""Finds the bores with the edge of a tilted pin, and no force sensor."""

from collections.abc import Generator
from typing import Annotated

import numpy as np
from annotated_types import Ge, Le

from pegwright.cell import limits
from pegwright.cell.command import PERIOD, STIFFNESS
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
_NEAR_ENOUGH = np.array([1 * MM] * 3 + [0.02] * 3)
_STALL_PERIODS, _STALL_DISTANCE = 4, 0.3 * MM
_PUSH_GROWTH = 1.1  # a period


class TiltInsert(Insertion):
    """Tilts the peg, slides its lowest edge into a bore, and rights it there.

    The rim steers the edge as a funnel would. The motion follows from the part's shape and the
    arm's pose alone; the force sensor only judges the end. Fails with "missed" after three slides,
    and otherwise as `Insert` does.
    """

    tilt: Annotated[Radians, Ge(0.03), Le(0.22)] = 0.18
    """More dips the edge deeper."""
    run_up: Annotated[Metres, Ge(0.001), Le(0.012)] = 0.007
    """How far short of the hole a slide starts, and past it ends. More than the hole's error."""
    lane: Annotated[Metres, Ge(0.001), Le(0.008)] = 0.0035
    """How far to either side the second and the third slide run."""
    press: Press = 5.0
    """The push down during a slide."""
    slide: Annotated[Newtons, Ge(0.5), Le(10)] = 2.5
    """The push along, which grows if friction holds the peg. Too much climbs out of the bore."""
    speed: Annotated[MetresPerSecond, Ge(0.005), Le(0.03)] = 0.014
    """Of a slide. A slow one gives the rim time to steer."""
    righting_speed: Annotated[float, Unit("rad/s"), Ge(0.05), Le(limits.CONTACT_TURN_RATE)] = 0.3
    """At which the tilt is taken out."""
    righting_press: Press = 2.0
    """The push down meanwhile. A hard one wedges the tilted pin."""
    touch_speed: TouchSpeed = Compliance.touch_speed
    """Of the descent, while the peg is tilted and near its seat."""

    def steer(self) -> Steps:
        # Tilted towards it, the corner furthest from the middle is the lowest of all.
        corners = self.cell.part.tip_outline
        self._edge = np.append(corners[np.linalg.norm(corners, axis=1).argmax()], 0.0)
        self._ahead = self._edge / np.linalg.norm(self._edge)
        self._left = np.cross((0, 0, 1), self._ahead)
        if (yield from self._find_bore()):
            yield from self._right_and_seat()

    def _find_bore(self) -> Generator[None, None, bool]:
        yield from self._land(0.0)
        start = self._edge_offset() @ self._left
        if (yield from self._slide()):
            return True
        # A rim that could not catch the edge has still nudged it towards the bore.
        side = self.lane if self._edge_offset() @ self._left > start else -self.lane
        for aside in (side, -side):
            yield from self._land(aside)
            if (yield from self._slide()):
                return True
        return False

    def _land(self, aside: float) -> Steps:
        """On the block, tilted, with the edge short of its bore's far side."""
        cell, lean = self.cell, self._leaning(self.tilt)
        edge = self._edge - self.run_up * self._ahead + aside * self._left + (0, 0, _HOVER)
        peg = self.hole @ Pose.at(*edge - lean.apply(self._edge)) @ lean
        goal = peg @ cell.batch.tool_from_peg[0].inverse()
        cell.set_stiffness(*STIFFNESS)
        while (np.abs(goal - cell.tool) > _NEAR_ENOUGH).any():
            cell.move_towards(goal)
            yield
        cell.set_stiffness(*_SLIDING_STIFFNESS)
        while self.depth < -0.4 * MM:
            yield from self._push(self.tilt, 0.0, self.press)

    def _slide(self) -> Generator[None, None, bool]:
        """Returns whether the bore stopped the edge."""
        part, push = self.cell.part, self.slide
        # An edge that only rides on the rim cannot dip deeper.
        caught = part.chamfer_mm * MM + self.tilt * min(pin.radius for pin in part.pins)
        places: list[float] = []
        while not places or places[-1] < self.run_up:
            yield from self._push(self.tilt, push, self.press)
            places.append(float(self._edge_offset() @ self._ahead))
            lately = places[-_STALL_PERIODS - 1 :]
            if len(lately) > _STALL_PERIODS and lately[-1] - lately[0] < _STALL_DISTANCE:
                if self.depth > caught or push > 2 * self.press:
                    return True
                push *= _PUSH_GROWTH  # only friction holds it
        return False

    def _right_and_seat(self) -> Steps:
        cell, tilt = self.cell, self.tilt
        cell.set_stiffness(*ARM_STIFFNESS)
        while tilt > _UPRIGHT:
            # Easing out, or the hand's momentum would carry it past upright and wedge the pins.
            tilt -= min(self.righting_speed, _EASING_RATE * tilt) * PERIOD
            yield from self._push(tilt, self.slide * tilt / self.tilt, self.righting_press)
        upright = Compliance(self.press, 0.0, _SEATING_STIFFNESS, 0.0, touch_speed=self.touch_speed)
        while True:
            cell.move_by(*impedance_motion(cell.batch, self.seat, upright)[0])
            yield

    def _push(self, tilt: float, along: float, down: float) -> Steps:
        """One period of holding a tilt and pushing on the edge, which is free to go aside."""
        batch, ahead_world = self.cell.batch, self.hole.rotation @ self._ahead
        x, y, z = self._edge
        free = Compliance(down, 0.0, batch.command.stiffness[0, 1], centre=(x, y, z))
        wrench = wanted_wrench(batch, batch.now, self.seat @ self._leaning(tilt), free)
        edge_world = Pose(batch.now.peg).apply(self._edge)
        wrench += about_tool(batch.now, along * ahead_world[None], edge_world)
        motion = exerting(batch, wrench)[0]
        motion[2] = max(motion[2], -self.touch_speed * PERIOD)
        motion[:3] -= ahead_world * max(motion[:3] @ ahead_world - self.speed * PERIOD, 0.0)
        self.cell.move_by(*motion)
        yield

    def _leaning(self, tilt: float) -> Pose:
        """A turn that lowers the leading edge."""
        return Pose.at(roll=-tilt * self._ahead[1], pitch=tilt * self._ahead[0])

    def _edge_offset(self) -> Array:
        """From its place over the believed bore, in the hole's frame."""
        peg_hole = self.hole.inverse() @ Pose(self.cell.batch.now.peg[0])
        offset: Array = peg_hole.apply(self._edge) - self._edge
        return offset
