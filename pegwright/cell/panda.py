"""The Franka Panda and its hand: geometry, limits and inertials.

Limits are the maker's. Inertials are those identified by Gaz et al. (2019).
"""

from dataclasses import dataclass
from itertools import permutations
from math import pi

import numpy as np

from pegwright.cell.pose import Array, Pose

HOME = np.array([0, -pi / 4, 0, -3 * pi / 4, 0, pi / 2, pi / 4])
HOME_TOOL = Pose.at(0.30689, 0, 0.48688)
LOWEST = np.array([-2.8973, -1.7628, -2.8973, -3.0718, -2.8973, -0.0175, -2.8973])
HIGHEST = np.array([2.8973, 1.7628, 2.8973, -0.0698, 2.8973, 3.7525, 2.8973])
MAX_JOINT_SPEED = np.array([2.175, 2.175, 2.175, 2.175, 2.61, 2.61, 2.61])
MAX_TORQUE = np.array([87.0, 87.0, 87.0, 87.0, 12.0, 12.0, 12.0])
MAX_STIFFNESS = np.array([3000.0, 300.0])  # N/m, Nm/rad

HAND_OPENING = 0.08
FINGER_SPEED = 0.05
GRIP_FORCE = 60.0  # N on each pad, of the 70 N that the hand can hold
GRAVITY = 9.81

# PyBullet has no armature, so each rotor's inertia joins its link's, about the joint axis.
ROTOR_INERTIA = 0.1


@dataclass(frozen=True)
class Link:
    """A rigid body, placed in its parent's frame. Arm links turn about their own z."""

    origin: Pose
    mass: float
    centre: Array
    inertia: Array

    @property
    def principal_axes(self) -> tuple[Array, Pose]:
        """The principal moments, and their frame at the centre of mass."""
        moments, axes = np.linalg.eigh(self.inertia)
        # Of the frames with these axes, the one nearest the link's own is safe as roll, pitch, yaw.
        order = list(max(permutations(range(3)), key=lambda o: np.abs(axes[:, o]).trace()))
        axes = axes[:, order] * np.sign(axes[:, order].diagonal())
        return moments[order], Pose.from_matrix(self.centre, axes)


def _link(origin: Pose, mass: float, centre: str, moments: str, rotor: float = 0.0) -> Link:
    xx, yy, zz, xy, xz, yz = map(float, moments.split())
    inertia = np.array([[xx, xy, xz], [xy, yy, yz], [xz, yz, zz + rotor]])
    return Link(origin, mass, np.array(centre.split(), dtype=float), inertia)


_ORIGINS = (
    Pose.at(z=0.333),
    Pose.at(roll=-pi / 2),
    Pose.at(y=-0.316, roll=pi / 2),
    Pose.at(x=0.0825, roll=pi / 2),
    Pose.at(x=-0.0825, y=0.384, roll=-pi / 2),
    Pose.at(roll=pi / 2),
    Pose.at(x=0.088, roll=pi / 2),
)
_MASSES = (4.97068, 0.646926, 3.2286, 3.5879, 1.22595, 1.66656, 0.735522)
_CENTRES = (
    "0.003875 0.002081 -0.04762",
    "-0.003141 -0.02872 0.003495",
    "0.027518 0.039252 -0.066502",
    "-0.05317 0.104419 0.027454",
    "-0.011953 0.041065 -0.038437",
    "0.060149 -0.014117 -0.010517",
    "0.010517 -0.004252 0.061597",
)
_MOMENTS = (  # xx yy zz xy xz yz
    "0.70337 0.70661 0.009117 -0.000139 0.006772 0.019169",
    "0.007962 0.02811 0.025995 -0.003925 0.010254 0.000704",
    "0.037242 0.036155 0.01083 -0.004761 -0.011396 -0.012805",
    "0.025853 0.019552 0.028323 0.007796 -0.001332 0.008641",
    "0.035549 0.029474 0.008627 -0.002117 -0.004037 0.000229",
    "0.001964 0.004354 0.005433 0.000109 -0.001158 0.000341",
    "0.012516 0.010027 0.004815 -0.000428 -0.001196 -0.000741",
)
LINKS = tuple(
    _link(*row, ROTOR_INERTIA) for row in zip(_ORIGINS, _MASSES, _CENTRES, _MOMENTS, strict=True)
)
HAND = _link(Pose.at(z=0.107, yaw=-pi / 4), 0.73, "-0.01 0 0.03", "0.001 0.0025 0.0017 0 0 0")
FINGER = _link(Pose.at(z=0.0584), 0.015, "0 0 0", "2.375e-06 2.375e-06 7.5e-07 0 0 0")

# The tool frame lies between the pads. It is flipped so that a hand pointing down has no roll.
HAND_FROM_TOOL = Pose.at(z=0.1034, roll=pi)

# The hand with its fingers, whose travel is symmetric and so leaves the centre of mass in place.
HAND_MASS = HAND.mass + 2 * FINGER.mass
HAND_CENTRE = (HAND.mass * HAND.centre + 2 * FINGER.mass * FINGER.origin.position) / HAND_MASS
