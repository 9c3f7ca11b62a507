"""Pictures in files, in place of a live camera."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from pegwright.cell.camera import Camera, Picture, Window
from pegwright.errors import InputError
from pegwright.input_files import read_file

_MAX_BYTES = 150_000_000  # the largest camera's frame, with four channels of 16 bits


@dataclass
class Still:
    """A camera feed that always shows one frame."""

    camera: Camera
    frame: Picture

    def picture(self, window: Window) -> Picture:
        return np.ascontiguousarray(window.of(self.frame))


def picture_bytes(path: Path) -> bytes:
    return read_file(path, _MAX_BYTES)


def read_picture(path: Path, camera: Camera) -> Picture:
    """RGB of 8 bits, turned as its EXIF tag says, and the size of the camera's frames."""
    try:
        picture = cv2.imdecode(np.frombuffer(picture_bytes(path), np.uint8), cv2.IMREAD_COLOR_RGB)
    except cv2.error:  # empty, or of over a billion pixels
        picture = None
    if picture is None:
        raise InputError(f"{path} is not a whole PNG or JPEG picture.")
    height, width = picture.shape[:2]
    if (width, height) != (camera.width, camera.height):
        raise InputError(
            f"{path} is {width}×{height}, and the scene's camera gives {camera.width}×"
            f"{camera.height}. Describe the camera that took it in a scene, and give --scene."
        )
    return np.asarray(picture, dtype=np.uint8)
