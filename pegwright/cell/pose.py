"""Rigid poses, one or a batch of them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pegwright.units import parse_quantity

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Ids = NDArray[np.intp]


def rotation_from_rpy(rpy: ArrayLike) -> Array:
    """Rz(yaw) Ry(pitch) Rx(roll), from (..., 3) to (..., 3, 3)."""
    angles = np.asarray(rpy, dtype=float)
    (sr, sp, sy), (cr, cp, cy) = np.sin(angles).T, np.cos(angles).T
    columns = [
        [cy * cp, sy * cp, -sp],
        [cy * sp * sr - sy * cr, sy * sp * sr + cy * cr, cp * sr],
        [cy * sp * cr + sy * sr, sy * sp * cr - cy * sr, cp * cr],
    ]
    return np.ascontiguousarray(np.array(columns).T)


def wrap(angle: ArrayLike) -> Array:
    """The same angle within ±π."""
    wrapped: Array = (np.asarray(angle, dtype=float) + np.pi) % (2 * np.pi) - np.pi
    return wrapped


@dataclass(frozen=True, eq=False)
class Pose:
    """x, y, z [m] and roll, pitch, yaw [rad], of shape (6,) or (cells, 6).

    Every frame in a cell has z up at rest, so roll and pitch stay far from their singularity.
    """

    vector: Array

    @classmethod
    def at(
        cls,
        x: ArrayLike = 0.0,
        y: ArrayLike = 0.0,
        z: ArrayLike = 0.0,
        roll: ArrayLike = 0.0,
        pitch: ArrayLike = 0.0,
        yaw: ArrayLike = 0.0,
    ) -> Pose:
        vector = np.empty((*np.broadcast(x, y, z, roll, pitch, yaw).shape, 6))
        for axis, value in enumerate((x, y, z, roll, pitch, yaw)):
            vector[..., axis] = value
        return cls(vector)

    @classmethod
    def from_matrix(cls, position: ArrayLike, rotation: Array) -> Pose:
        vector = np.empty((*rotation.shape[:-2], 6))
        vector[..., :3] = position
        vector[..., 3] = np.arctan2(rotation[..., 2, 1], rotation[..., 2, 2])
        vector[..., 4] = -np.arcsin(np.clip(rotation[..., 2, 0], -1, 1))
        vector[..., 5] = np.arctan2(rotation[..., 1, 0], rotation[..., 0, 0])
        locked = np.abs(rotation[..., 2, 0]) > 1 - 1e-14
        if locked.any():  # at a pitch of ±90°, roll and yaw turn about one axis
            yaw = np.arctan2(-rotation[..., 0, 1], rotation[..., 1, 1])
            vector[..., 3] *= ~locked
            vector[..., 5] = np.where(locked, yaw, vector[..., 5])
        return cls(vector)

    @classmethod
    def from_text(cls, text: str) -> Pose:
        """Reads `x; y; z`, `x; y; z; yaw` or all six, as in `0.5; 0; 120 mm; 10 deg`."""
        bare = text.strip().strip("[]()")
        separator = ";" if ";" in bare else "," if "," in bare else r"\s+(?=[-+.\d])"
        fields = [field for field in re.split(separator, bare) if field.strip()]
        if len(fields) not in (3, 4, 6):
            raise ValueError(
                f"'{text}' is not a pose. Write 'x; y; z', 'x; y; z; yaw' "
                "or 'x; y; z; roll; pitch; yaw'"
            )
        position = [parse_quantity(field, "m") for field in fields[:3]]
        angles = [parse_quantity(field, "rad") for field in fields[3:]]
        return cls.at(*position, *[0.0] * (3 - len(angles)), *angles)

    @property
    def position(self) -> Array:
        return self.vector[..., :3]

    @property
    def rpy(self) -> Array:
        return self.vector[..., 3:]

    @property
    def yaw(self) -> Array:
        return self.vector[..., 5]

    @property
    def rotation(self) -> Array:
        return rotation_from_rpy(self.rpy)

    @property
    def quat_xyzw(self) -> Array:
        (sr, sp, sy), (cr, cp, cy) = np.sin(self.rpy / 2).T, np.cos(self.rpy / 2).T
        x, y = sr * cp * cy - cr * sp * sy, cr * sp * cy + sr * cp * sy
        z, w = cr * cp * sy - sr * sp * cy, cr * cp * cy + sr * sp * sy
        return np.array([x, y, z, w]).T

    def apply(self, point: ArrayLike) -> Array:
        """A point given in this frame, in the parent frame."""
        moved: Array = self.position + (self.rotation @ np.asarray(point)[..., None])[..., 0]
        return moved

    def raised(self, height: float | Array) -> Pose:
        vector = self.vector.copy()
        vector[..., 2] += height
        return Pose(vector)

    def inverse(self) -> Pose:
        back = self.rotation.swapaxes(-1, -2)
        return Pose.from_matrix(-(back @ self.position[..., None])[..., 0], back)

    def __matmul__(self, child: Pose) -> Pose:
        return Pose.from_matrix(self.apply(child.position), self.rotation @ child.rotation)

    def __sub__(self, other: Pose) -> Array:
        """The six differences, with angles taken the short way round."""
        difference = self.vector - other.vector
        difference[..., 3:] = wrap(difference[..., 3:])
        return difference

    def __getitem__(self, cells: Any) -> Pose:
        return Pose(self.vector[cells])

    def __repr__(self) -> str:
        return f"Pose({np.array2string(self.vector, precision=4, suppress_small=True)})"


def turned(vectors: Array, yaw: Array) -> Array:
    """Rows of (cells, k) with their first two numbers turned about z."""
    result = vectors.copy()
    result[:, :2].view(complex)[:, 0] *= np.exp(1j * yaw)
    return result


def cross_matrix(vector: Array) -> Array:
    """The matrix S for which `rows @ S` is `vector × rows`."""
    return np.cross(vector, np.eye(3))
