"""Leaves that find a part, with the scene's camera or its tracker."""

from collections.abc import Generator
from typing import Annotated, ClassVar

import numpy as np
from annotated_types import Ge, Le

from pegwright.cell.cell import Tracker
from pegwright.cell.parts import PartName
from pegwright.cell.pose import Pose, wrap
from pegwright.perception.estimate import Estimate
from pegwright.skills.quantities import Metres, Radians
from pegwright.skills.skill import Skill, Steps, Timeout
from pegwright.trees import Out


class _Locate(Skill):
    resource: ClassVar[str | None] = None
    _which: ClassVar[PartName]

    pose: Out[Pose]
    """In the robot's base frame. The part is taken to stand upright on the table."""
    uncertainty: Out[Metres]
    """The radius about the position that holds the truth 95% of the time."""
    yaw_uncertainty: Out[Radians]
    """The same for the yaw."""
    readings: Annotated[int, Ge(2), Le(1000)] = 4
    """How many of a tracker's readings to average, one a period. A camera needs one frame."""
    timeout: Timeout = 2.0
    """How long to keep looking."""

    def setup(self, **_: object) -> None:
        if self.cell.feed:
            from pegwright.perception.estimator import Estimator

            self._estimator = Estimator(
                self.workplace.models, self.cell.feed.camera, self.cell.part
            )

    def cause_of_timeout(self) -> str:
        return "not seen"

    def run(self) -> Steps:
        if self.cell.tracker:
            estimate = yield from self._average(self.cell.tracker)
        else:
            assert self.cell.feed
            while (found := self._estimator.locate(self.cell.feed, self._which)) is None:
                yield
            estimate = found
        self.pose = estimate.pose
        self.uncertainty = estimate.uncertainty
        self.yaw_uncertainty = estimate.yaw_uncertainty
        if self._which == "peg":
            self.cell.believe_peg_at(estimate.pose)

    def _average(self, tracker: Tracker) -> Generator[None, None, Estimate]:
        readings = []
        while True:
            reading = tracker.read(self._which).vector
            if np.isfinite(reading).all():
                readings.append(reading)
            if len(readings) == self.readings:
                break
            yield
        offsets = np.array(readings) - readings[0]
        offsets[:, 5] = wrap(offsets[:, 5])
        x, y, _, _, _, yaw = readings[0] + offsets.mean(0)
        pose = self.cell.part.standing(self._which, x, y, yaw)
        return Estimate(pose, tracker.deviation / np.sqrt(len(readings)))


class LocateHole(_Locate):
    """Finds the middle of the block's top face. Fails with "not seen"."""

    _which: ClassVar[PartName] = "hole"


class LocatePeg(_Locate):
    """Finds the peg as it stands on the table. Fails with "not seen"."""

    _which: ClassVar[PartName] = "peg"
