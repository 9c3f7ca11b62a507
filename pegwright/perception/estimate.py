"""A part's estimated pose, and how far it can be trusted."""

import math
from dataclasses import dataclass

from pegwright.cell.pose import Array, Pose

# The half-width of a 95% interval, in deviations: of a circle, and on a line. They are those of
# Student's t with 20 degrees of freedom, which is what the estimator's deviations are fitted to.
_CIRCLE_95, _LINE_95 = 2.643, 2.086


@dataclass(frozen=True)
class Estimate:
    pose: Pose
    deviation: Array  # standard, of x, y and yaw

    @property
    def uncertainty(self) -> float:
        """The radius about the position that holds the truth 95% of the time."""
        return _CIRCLE_95 * math.hypot(*self.deviation[:2]) / math.sqrt(2)

    @property
    def yaw_uncertainty(self) -> float:
        return _LINE_95 * float(self.deviation[2])
