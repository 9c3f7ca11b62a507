"""The safety limits, which hold whatever is commanded."""

import numpy as np

from pegwright.cell.pose import Array

# The workspace: x, y, z, roll, pitch, yaw, and a sphere that keeps the elbow from straightening.
LOWEST = (0.26, -0.32, 0.012, -0.3, -0.3, -1.6)
HIGHEST = (0.74, 0.32, 0.52, 0.3, 0.3, 1.6)
REACH = 0.75
REACH_CENTRE_HEIGHT = 0.12

MAX_SPEED = 0.6
MAX_TURN_RATE = 1.0
ACCELERATION = 4.0
TURN_ACCELERATION = 10.0
BRAKING_SHARE = 0.7  # of the acceleration, so that a limit is met with some to spare

# Stopping about 10 kg from this speed within 50 ms takes 14 N. Added to MAX_FORCE, that stays
# under the 40 N that a part may feel.
CONTACT_SPEED = 0.07
CONTACT_TURN_RATE = 0.4
MAX_FORCE = 20.0
MAX_MOMENT = 3.0


def in_workspace(pose: Array) -> bool:
    """Whether the tool may go to x, y, z, roll, pitch, yaw."""
    reach = np.linalg.norm(pose[:3] - (0, 0, REACH_CENTRE_HEIGHT))
    return bool((pose >= LOWEST).all() and (pose <= HIGHEST).all() and reach <= REACH)
