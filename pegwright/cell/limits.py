"""The safety limits, which hold whatever is commanded."""

import numpy as np

from pegwright.cell.pose import Array, Pose

# The workspace: x, y, z, roll, pitch, yaw, and a shell that keeps the elbow bent.
LOWEST = (0.27, -0.3, 0.005, -0.25, -0.25, -1.1)
HIGHEST = (0.74, 0.3, 0.52, 0.25, 0.25, 1.1)
NEAREST, FURTHEST = 0.295, 0.755  # from the shoulder to the wrist
SHOULDER_HEIGHT = 0.333
WRIST_HEIGHT = 0.2104  # above the tool

MAX_SPEED = 0.6
MAX_TURN_RATE = 1.0
ACCELERATION = 4.0
TURN_ACCELERATION = 10.0
BRAKING_SHARE = 0.7  # of the acceleration, so that a limit is met with some to spare

# Stopping the arm's 20 kg from this speed within 50 ms takes 22 N. Beyond SUDDEN_FORCE the push
# builds up slowly, so that the blow is over before it peaks, and a part never feels 40 N.
CONTACT_SPEED = 0.055
CONTACT_TURN_RATE = 0.4
SUDDEN_FORCE, FORCE_RATE = 7.0, 80.0  # N, N/s
MAX_FORCE = 20.0
MAX_MOMENT = 3.0


def in_workspace(pose: Array) -> bool:
    """Whether the tool may go to x, y, z, roll, pitch, yaw."""
    reach = np.linalg.norm(Pose(pose).apply((0, 0, WRIST_HEIGHT)) - (0, 0, SHOULDER_HEIGHT))
    return bool((pose >= LOWEST).all() and (pose <= HIGHEST).all() and NEAREST <= reach <= FURTHEST)
