"""The hidden facts of an episode, drawn from a scene."""

from dataclasses import dataclass

import numpy as np

from pegwright.cell import panda
from pegwright.cell.pose import Array, Pose
from pegwright.sim.scene import Placement, Scene


@dataclass
class Setup:
    """Start states and physical constants. Every field has a row for each cell."""

    joints: Array
    hand_width: Array
    peg: Pose
    hole: Pose
    peg_mass: Array
    gravity: Array
    gain_error: Array  # (cells, 2): stiffness and damping, over those asked for
    hole_friction: Array
    finger_friction: Array
    force_bias: Array  # (cells, 3)


def draw_setup(scene: Scene, cells: int, rng: np.random.Generator) -> Setup:
    peg, hole = _draw_places(scene.placement, cells, rng)
    peg_yaw, hole_yaw = rng.uniform(-1, 1, (2, cells)) * scene.placement.yaw
    spread = scene.randomise
    bias = rng.normal(size=(cells, 3))
    bias *= (
        rng.uniform(0, scene.noise.force_bias, (cells, 1)) / np.linalg.norm(bias, axis=1)[:, None]
    )
    return Setup(
        joints=np.tile(panda.HOME, (cells, 1)),
        hand_width=np.full(cells, panda.HAND_OPENING),
        peg=Pose.at(peg[:, 0], peg[:, 1], yaw=peg_yaw),
        hole=Pose.at(hole[:, 0], hole[:, 1], scene.part.block[2], yaw=hole_yaw),
        peg_mass=scene.part.mass_kg * (1 + spread.mass_share * rng.uniform(-1, 1, cells)),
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


def _draw_places(placement: Placement, cells: int, rng: np.random.Generator) -> Array:
    places = np.zeros((2, cells, 2))
    while (close := np.linalg.norm(places[0] - places[1], axis=1) < placement.apart).any():
        places[:, close] = rng.uniform(-1, 1, (2, close.sum(), 2)) * placement.spread
    return places + placement.centre
