"""The safety limits, which hold whatever is commanded."""

from pegwright.cell.pose import Pose

# The workspace: x, y, z, roll, pitch, yaw. Each arm's reach cuts it down further.
LOWEST = (0.27, -0.3, 0.005, -0.25, -0.25, -1.1)
HIGHEST = (0.74, 0.3, 0.52, 0.25, 0.25, 1.1)
HOME_TOOL = Pose.at(0.30689, 0, 0.48688)  # clear of the camera's view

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
