"""A fixed pinhole camera."""

from functools import cached_property
from typing import Annotated, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from pegwright.cell.pose import Array
from pegwright.cell.spec import Spec

Picture = NDArray[np.uint8]
_Coordinate = Annotated[float, Field(ge=-100, le=100)]


class Window(NamedTuple):
    """The pixels `frame[top::step, left::step][:rows, :columns]`."""

    left: int
    top: int
    columns: int
    rows: int
    step: int = 1

    @property
    def from_frame(self) -> Array:
        """The homography from the frame's pixels to the window's."""
        return np.array([[1.0, 0, -self.left], [0, 1, -self.top], [0, 0, self.step]])

    def of(self, frame: Picture) -> Picture:
        return frame[self.top :: self.step, self.left :: self.step][: self.rows, : self.columns]


def to_pixels(projection: Array, points: Array) -> Array:
    """Points (n, 3) of the base frame, through a projection (3, 4)."""
    projected = points @ projection[:, :3].T + projection[:, 3]
    pixels: Array = projected[:, :2] / projected[:, 2:]
    return pixels


class Camera(Spec):
    """Mount and lens. The picture's top is towards +z, and pixel centres have whole coordinates."""

    position: tuple[_Coordinate, _Coordinate, _Coordinate]
    looks_at: tuple[_Coordinate, _Coordinate, _Coordinate]
    vertical_view_deg: Annotated[float, Field(ge=5, le=120)]
    width: Annotated[int, Field(ge=64, le=4096)]
    height: Annotated[int, Field(ge=64, le=4096)]

    @model_validator(mode="after")
    def _has_a_horizon(self) -> Self:
        if np.allclose(self.position[:2], self.looks_at[:2]):
            raise ValueError("a camera straight above `looks_at` has no up. Move it a little aside")
        return self

    @property
    def focal_length(self) -> float:
        """In pixels."""
        return float(self.height / 2 / np.tan(np.radians(self.vertical_view_deg) / 2))

    @cached_property
    def camera_from_base(self) -> Array:
        """(3, 4), to a frame with x right, y down and z ahead."""
        ahead = np.subtract(self.looks_at, self.position)
        right = np.cross(ahead, (0, 0, 1))
        axes = np.array([right, np.cross(ahead, right), ahead])
        axes /= np.linalg.norm(axes, axis=1, keepdims=True)
        return np.column_stack([axes, -axes @ self.position])

    @cached_property
    def projection(self) -> Array:
        """(3, 4), from the base frame to pixels."""
        focal, centre_x, centre_y = self.focal_length, (self.width - 1) / 2, (self.height - 1) / 2
        lens = np.array([[focal, 0, centre_x], [0, focal, centre_y], [0, 0, 1]])
        matrix: Array = lens @ self.camera_from_base
        return matrix

    @property
    def frame(self) -> Window:
        return Window(0, 0, self.width, self.height)
