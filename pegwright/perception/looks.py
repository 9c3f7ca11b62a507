"""A look is a grey square of a camera frame, resampled as if seen from straight above.

Training and running cut their looks with the same code.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from pegwright.cell.camera import Camera, Picture, Window
from pegwright.cell.parts import Part, PartName
from pegwright.cell.pose import Array

SIDE = 128
PARTS: tuple[PartName, ...] = ("hole", "peg")

# The pixels of a wide look are about 4 mm across, so every fourth of the frame's is enough.
WIDE_STEP = 4
# How far off a close look may be aimed, which is also the unit of its answers: x, y [m], yaw [rad].
CAPTURE = np.array([0.02, 0.02, 0.25])
# A look aimed this well gives the network's best precision.
WELL_AIMED = np.array([0.003, 0.003, 0.05])

_CORNERS = np.array([[0, 0, SIDE - 1, SIDE - 1], [0, SIDE - 1, 0, SIDE - 1], [1, 1, 1, 1]])


@dataclass(frozen=True)
class Look:
    """A level square of side `span`, centred on x, y at `height` and turned by yaw."""

    x: float
    y: float
    yaw: float
    span: float
    height: float

    def frame_from_look(self, camera: Camera) -> Array:
        """The homography from this look's pixels to the frame's."""
        cos, sin = np.cos(self.yaw) * self.span / SIDE, np.sin(self.yaw) * self.span / SIDE
        middle = (SIDE - 1) / 2
        # Rows run along x and columns along y, as a person in front of the robot sees the table.
        base_from_look = [
            [-sin, cos, self.x - middle * (cos - sin)],
            [cos, sin, self.y - middle * (cos + sin)],
            [0, 0, self.height],
            [0, 0, 1],
        ]
        homography: Array = camera.projection @ base_from_look
        return homography

    def window(self, camera: Camera, step: int = 1) -> Window:
        """The part of the frame that this look needs; at least one pixel, if it is out of view."""
        corners = self.frame_from_look(camera) @ _CORNERS
        pixels, last = corners[:2] / corners[2], (camera.width - 1, camera.height - 1)
        low = (pixels.min(1) - step).clip(0, last).astype(int)
        high = (pixels.max(1) + 2 * step).clip(0, last).astype(int)
        columns, rows = (high - low) // step + 1
        return Window(int(low[0]), int(low[1]), int(columns), int(rows), step)

    def cut(self, camera: Camera, window: Window, grey: Picture) -> Picture:
        """This look, from the grey pixels of a window that covers it."""
        square = cv2.warpPerspective(
            grey,
            window.from_frame @ self.frame_from_look(camera),
            (SIDE, SIDE),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        return np.asarray(square, dtype=np.uint8)

    def to_base(self, offset: Array) -> Array:
        """x, y and yaw in the base frame, from the same relative to this look."""
        cos, sin = np.cos(self.yaw), np.sin(self.yaw)
        x, y, yaw = offset
        return np.array([self.x + cos * x - sin * y, self.y + sin * x + cos * y, self.yaw + yaw])

    def from_base(self, place: Array) -> Array:
        cos, sin = np.cos(self.yaw), np.sin(self.yaw)
        x, y = place[0] - self.x, place[1] - self.y
        return np.array([cos * x + sin * y, cos * y - sin * x, place[2] - self.yaw])


def wide_look(part: Part, centre: tuple[float, float], spread: float) -> Look:
    """Takes in every place where a part may stand."""
    return Look(*centre, 0.0, 2 * spread + 1.8 * part.block[:2].max(), part.block[2])


def close_look(part: Part, which: PartName, place: Array) -> Look:
    """Aimed at the top of the block or of the peg's plate, believed to be at x, y and yaw."""
    if which == "hole":
        span, height = 1.4 * part.block[:2].max(), part.block[2]
    else:
        span, height = 1.7 * part.plate[:2].max(), part.pin_length + part.plate[2]
    return Look(place[0], place[1], place[2], span, height)


def to_grey(picture: Picture) -> Picture:
    """By the NTSC weights."""
    return np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), dtype=np.uint8)
