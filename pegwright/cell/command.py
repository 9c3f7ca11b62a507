"""What is asked of a batch of arms for the next control period."""

import numpy as np

from pegwright.cell import limits, panda
from pegwright.cell.pose import Array, Ids, Mask

RATE = 20
PERIOD = 1 / RATE
STIFFNESS = (3000.0, 60.0)  # N/m, Nm/rad


class Command:
    """A motion lasts one period, so an arm that hears nothing stops. The rest stays as set."""

    def __init__(self, cells: int) -> None:
        self.motion: Array = np.zeros((cells, 6))  # change of x, y, z, roll, pitch, yaw
        self.relax: Mask = np.zeros(cells, dtype=bool)  # first let go of any push
        self.hand_width: Array = np.full(cells, panda.HAND_OPENING)
        self.max_force: Array = np.full(cells, limits.MAX_FORCE)
        self.stiffness: Array = np.tile(STIFFNESS, (cells, 1))
        self.parked = False  # as `Cell.park` describes

    def stop(self, ids: Ids | slice) -> None:
        """Comes to rest without pushing. The hand keeps what it holds."""
        self.motion[ids] = 0.0
        self.relax[ids] = True
        self.max_force[ids] = limits.MAX_FORCE
        self.stiffness[ids] = STIFFNESS

    def expire(self) -> None:
        self.motion[:] = 0.0
        self.relax[:] = False
