"""The Franka Panda, and its hand, which every arm carries.

Limits are the maker's. Inertials are those identified by Gaz et al. (2019).
"""

from collections.abc import Sequence
from math import pi

import numpy as np

from pegwright.cell.arm import Arm, Joint, Link, Visual
from pegwright.cell.pose import Pose

MAX_STIFFNESS = np.array([3000.0, 300.0])  # N/m, Nm/rad
HAND_OPENING = 0.08
FINGER_SPEED = 0.05
GRIP_FORCE = 60.0  # N on each pad, of the 70 N that the hand can hold
GRAVITY = 9.81

# The arm says where the hand is mounted.
HAND = Link.of((0, 0, 0, 0, 0, 0), 0.73, (-0.01, 0, 0.03), (0.001, 0.0025, 0.0017, 0, 0, 0))
FINGER = Link.of((0, 0, 0.0584, 0, 0, 0), 0.015, (0, 0, 0), (2.375e-6, 2.375e-6, 7.5e-7, 0, 0, 0))

# The tool frame lies between the pads. It is flipped so that a hand pointing down has no roll.
HAND_FROM_TOOL = Pose.at(z=0.1034, roll=pi)

# The hand with its fingers, whose travel is symmetric and so leaves the centre of mass in place.
HAND_MASS = HAND.mass + 2 * FINGER.mass
HAND_CENTRE = (HAND.mass * HAND.centre + 2 * FINGER.mass * FINGER.origin.position) / HAND_MASS

MESHES = "pybullet_data/franka_panda/meshes"
_LINK_FILES = ("collision/link0", *(f"visual/link{i}" for i in range(1, 7)), "collision/link7")
_VISUALS = [(Visual(file=f"{MESHES}/{name}.obj"),) for name in _LINK_FILES]

_COLUMNS: dict[str, Sequence[object]] = {
    "origin": (
        (0, 0, 0.333, 0, 0, 0),
        (0, 0, 0, -pi / 2, 0, 0),
        (0, -0.316, 0, pi / 2, 0, 0),
        (0.0825, 0, 0, pi / 2, 0, 0),
        (-0.0825, 0.384, 0, -pi / 2, 0, 0),
        (0, 0, 0, pi / 2, 0, 0),
        (0.088, 0, 0, pi / 2, 0, 0),
    ),
    "mass": (4.97068, 0.646926, 3.2286, 3.5879, 1.22595, 1.66656, 0.735522),
    "centre": (
        (0.003875, 0.002081, -0.04762),
        (-0.003141, -0.02872, 0.003495),
        (0.027518, 0.039252, -0.066502),
        (-0.05317, 0.104419, 0.027454),
        (-0.011953, 0.041065, -0.038437),
        (0.060149, -0.014117, -0.010517),
        (0.010517, -0.004252, 0.061597),
    ),
    "moments": (
        (0.70337, 0.70661, 0.009117, -0.000139, 0.006772, 0.019169),
        (0.007962, 0.02811, 0.025995, -0.003925, 0.010254, 0.000704),
        (0.037242, 0.036155, 0.01083, -0.004761, -0.011396, -0.012805),
        (0.025853, 0.019552, 0.028323, 0.007796, -0.001332, 0.008641),
        (0.035549, 0.029474, 0.008627, -0.002117, -0.004037, 0.000229),
        (0.001964, 0.004354, 0.005433, 0.000109, -0.001158, 0.000341),
        (0.012516, 0.010027, 0.004815, -0.000428, -0.001196, -0.000741),
    ),
    "lowest": (-2.8973, -1.7628, -2.8973, -3.0718, -2.8973, -0.0175, -2.8973),
    "highest": (2.8973, 1.7628, 2.8973, -0.0698, 2.8973, 3.7525, 2.8973),
    "max_speed": (2.175, 2.175, 2.175, 2.175, 2.61, 2.61, 2.61),
    "max_torque": (87, 87, 87, 87, 12, 12, 12),
    "home": (0, -pi / 4, 0, -3 * pi / 4, 0, pi / 2, pi / 4),
    "visuals": _VISUALS[1:],
}

PANDA = Arm(
    name="panda",
    joints=tuple(
        Joint.model_validate(dict(zip(_COLUMNS, row, strict=True)))
        for row in zip(*_COLUMNS.values(), strict=True)
    ),
    hand=(0, 0, 0.107, 0, 0, -pi / 4),
    rotor_inertia=0.1,
    shoulder=(0, 0, 0.333),
    wrist_height=0.2104,
    reach=(0.295, 0.755),
    base_visuals=_VISUALS[0],
)
