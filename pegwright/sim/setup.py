"""The hidden facts of an episode, drawn from a scene."""

from dataclasses import dataclass

import numpy as np

from pegwright.cell import panda
from pegwright.cell.pose import Array, Pose
from pegwright.sim.scene import Scene


@dataclass
class Setup:
    """Start states and physical constants. Every field has a row for each cell.

    The poses have such rows for each part. `peg` and `hole` are the first part's.
    """

    joints: Array
    hand_width: Array
    pegs: Pose
    holes: Pose
    holders: Pose  # of the parts that have one
    peg_masses: Array  # (parts, cells)
    gravity: Array
    gain_error: Array  # (cells, 2): stiffness and damping, over those asked for
    hole_friction: Array
    finger_friction: Array
    force_bias: Array  # (cells, 3)

    @property
    def peg(self) -> Pose:
        return self.pegs[0]

    @peg.setter
    def peg(self, peg: Pose) -> None:
        self.pegs = _with_first(self.pegs, peg)

    @property
    def hole(self) -> Pose:
        return self.holes[0]

    @hole.setter
    def hole(self, hole: Pose) -> None:
        self.holes = _with_first(self.holes, hole)

    @property
    def peg_mass(self) -> Array:
        masses: Array = self.peg_masses[0]
        return masses


def _with_first(poses: Pose, first: Pose) -> Pose:
    vector = poses.vector.copy()
    vector[0] = first.vector
    return Pose(vector)


def draw_setup(scene: Scene, cells: int, rng: np.random.Generator) -> Setup:
    parts = list(scene.kit.values())
    peg, hole = scene.placement.draw(parts, cells, rng)
    peg_yaw, hole_yaw = rng.uniform(-1, 1, (2, len(parts), cells)) * scene.placement.yaw
    heights, masses = np.array([[[part.block[2]], [part.mass_kg]] for part in parts]).swapaxes(0, 1)
    spread = scene.randomise
    bias = rng.normal(size=(cells, 3))
    bias *= (
        rng.uniform(0, scene.noise.force_bias, (cells, 1)) / np.linalg.norm(bias, axis=1)[:, None]
    )
    return Setup(
        joints=np.tile(scene.arm.home, (cells, 1)),
        hand_width=np.full(cells, panda.HAND_OPENING),
        pegs=Pose.at(peg[..., 0], peg[..., 1], yaw=peg_yaw),
        holes=Pose.at(hole[..., 0], hole[..., 1], heights, yaw=hole_yaw),
        holders=Pose.at(peg[..., 0], peg[..., 1], yaw=peg_yaw),
        peg_masses=masses * (1 + spread.mass_share * rng.uniform(-1, 1, peg_yaw.shape)),
        gravity=panda.GRAVITY + spread.gravity * rng.uniform(-1, 1, cells),
        gain_error=1 + spread.gain_share * rng.uniform(-1, 1, (cells, 2)),
        hole_friction=rng.uniform(*spread.hole_friction, cells),
        finger_friction=rng.uniform(*spread.finger_friction, cells),
        force_bias=bias,
    )


def draw_offsets(longest: Array, widest: Array, rng: np.random.Generator) -> Array:
    """Level pose errors (cells, 6), uniform in length [m], direction and yaw [rad]."""
    length, direction = rng.uniform(0, longest), rng.uniform(0, 2 * np.pi, len(longest))
    yaw = rng.uniform(-widest, widest)
    return Pose.at(length * np.cos(direction), length * np.sin(direction), yaw=yaw).vector
