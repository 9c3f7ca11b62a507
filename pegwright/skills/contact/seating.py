"""Judges an insertion that several leaves make between them."""

from typing import ClassVar

from pegwright.cell.pose import Pose
from pegwright.skills.insertion import is_seated, why_not_seated
from pegwright.skills.skill import Skill, Steps, Timeout


class AwaitSeating(Skill):
    """Moves nothing, and ends as `Insert` would. Run it in a `Parallel` beside what moves the peg.

    When time runs out it fails with "jammed" or "missed". It may also fail with "dropped".
    """

    resource: ClassVar[str | None] = None

    hole: Pose
    """The middle of the block's top face."""
    timeout: Timeout = 8.0
    """For the whole insertion."""

    def run(self) -> Steps:
        while not is_seated(self.cell, self.hole):
            yield

    def cause_of_timeout(self) -> str:
        return why_not_seated(self.cell, self.hole)
