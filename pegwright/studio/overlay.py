"""Draws an estimated pose on the picture that it came from."""

import cv2
import numpy as np

from pegwright.cell.camera import Camera, Picture, to_pixels
from pegwright.cell.parts import Part, PartName
from pegwright.cell.pose import Pose

_GREEN = (0, 200, 60)


def draw_pose(picture: Picture, camera: Camera, part: Part, which: PartName, pose: Pose) -> None:
    """Outlines the block's top face with its bores, or the tops of the peg's plate and handle."""
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
    if which == "hole":
        outlines = [
            (square * part.block[:2], 0.0),
            *((p.centre + p.outline, 0.0) for p in part.pins),
        ]
    else:
        plate_top = part.pin_length + part.plate[2]
        handle = square * part.handle[:2], plate_top + part.handle[2]
        outlines = [(square * part.plate[:2], plate_top), handle]
    for outline, height in outlines:
        points = pose.apply(np.column_stack([outline, np.full(len(outline), height)]))
        sixteenths = (16 * to_pixels(camera.projection, points)).round().astype(np.int32)
        cv2.polylines(picture, [sixteenths], True, _GREEN, 1, cv2.LINE_AA, shift=4)
