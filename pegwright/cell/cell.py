"""One cell, as a skill sees it."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from pegwright.cell import limits
from pegwright.cell.batch import CellBatch
from pegwright.cell.camera import Camera, Picture, Window
from pegwright.cell.command import PERIOD
from pegwright.cell.parts import Part, PartName
from pegwright.cell.pose import Array, Pose

_ONLY = np.zeros(1, dtype=np.intp)
_APPROACH_SHARE = 0.5  # of the remaining way, each period: more would overshoot


class CameraFeed(Protocol):
    camera: Camera

    def picture(self, window: Window) -> Picture:
        """RGB pixels of the latest frame. The window lies within the frame."""


class Tracker(Protocol):
    deviation: Array  # standard, of a reading's x, y and yaw

    def read(self, part: PartName) -> Pose:
        """The latest reading of the part's pose."""


@dataclass(frozen=True)
class Wrench:
    """What the world does to the hand, in the base frame's axes. Pressing down reads as +z."""

    force: Array
    torque: Array  # about the tool point


class Cell:
    """A robot with its sensors. It has a camera feed or a tracker, never both."""

    period = PERIOD

    def __init__(
        self, batch: CellBatch, feed: CameraFeed | None = None, tracker: Tracker | None = None
    ) -> None:
        self.batch, self.feed, self.tracker = batch, feed, tracker

    @property
    def part(self) -> Part:
        """The nominal shapes of the part that is being worked on."""
        return self.batch.part

    @property
    def tool(self) -> Pose:
        """The point between the finger pads. A hand that points down has no roll or pitch."""
        return Pose(self.batch.now.tool[0].copy())

    @property
    def tool_speed(self) -> float:
        return float(np.linalg.norm(self.batch.now.tool_rates[0, :3]))

    @property
    def joints(self) -> Array:
        return np.array(self.batch.now.joints[0])

    @property
    def wrench(self) -> Wrench:
        """Without the hand's own weight, but with that of a peg in it."""
        values = self.batch.now.wrench[0].copy()
        return Wrench(values[:3], values[3:])

    @property
    def hand_width(self) -> float:
        return float(self.batch.now.hand_width[0])

    @property
    def holding(self) -> bool:
        """Whether the hand is squeezing something as wide as the peg's handle."""
        return bool(self.batch.now.holding[0])

    @property
    def peg(self) -> Pose | None:
        """Where the peg is believed to be: in the hand, as let go, or as last located."""
        vector = self.batch.now.peg[0]
        return None if np.isnan(vector[0]) else Pose(vector.copy())

    def believe_peg_at(self, peg: Pose) -> None:
        """Ignored while the peg is in the hand, where the arm's own pose says more."""
        if not self.holding:
            self.batch.believe_peg_at(_ONLY, peg)

    def move_by(
        self,
        x: float = 0.0,
        y: float = 0.0,
        z: float = 0.0,
        roll: float = 0.0,
        pitch: float = 0.0,
        yaw: float = 0.0,
    ) -> None:
        """Moves this much during the next period, or as much of it as the limits allow."""
        self.batch.command.motion[0] = x, y, z, roll, pitch, yaw

    def move_towards(self, goal: Pose, speed: float = limits.MAX_SPEED) -> None:
        """Takes the next period's step along a straight line, braking to stop at the goal."""
        way = goal - Pose(self.batch.now.reference[0])
        share = _APPROACH_SHARE
        for left, fastest, acceleration in (
            (np.linalg.norm(way[:3]), speed, limits.ACCELERATION),
            (np.linalg.norm(way[3:]), limits.MAX_TURN_RATE, limits.TURN_ACCELERATION),
        ):
            if left > 0:
                share = min(share, min(fastest, np.sqrt(0.8 * acceleration * left)) * PERIOD / left)
        self.move_by(*way * share)

    def set_hand(self, width: float) -> None:
        """Fingers that meet something on the way squeeze it with the grip force."""
        self.batch.command.hand_width[0] = width

    def limit_force(self, newtons: float) -> None:
        """Bounds the arm's push until the skill ends. It never exceeds 20 N."""
        self.batch.command.max_force[0] = newtons

    def set_stiffness(self, linear: float, angular: float) -> None:
        """In N/m and Nm/rad, until the skill ends."""
        self.batch.command.stiffness[0] = linear, angular

    def stop(self) -> None:
        """Comes to rest without pushing, and keeps hold of what is in the hand."""
        self.batch.command.stop(_ONLY)

    def park(self) -> None:
        """Until the next motion or skill, the hand and the elbow stay where they come to a stop."""
        self.batch.command.parked = True


class Driver(Protocol):
    """Keeps one cell going, in simulation or on hardware."""

    cell: Cell

    @property
    def time(self) -> float:
        """Seconds since the start, in whole control periods."""

    def advance(self) -> None:
        """Carries out the cell's command for one period, and brings its readings up to date."""

    def close(self) -> None: ...
