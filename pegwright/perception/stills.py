"""Pictures in files, in place of a live camera."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from pegwright.cell.camera import Camera, Picture, Window
from pegwright.errors import InputError


@dataclass
class Still:
    """A camera feed that always shows one frame."""

    camera: Camera
    frame: Picture

    def picture(self, window: Window) -> Picture:
        return np.ascontiguousarray(window.of(self.frame))


def read_picture(path: Path, camera: Camera) -> Picture:
    """RGB, and the size of the camera's frames."""
    try:
        stored = np.frombuffer(path.read_bytes(), dtype=np.uint8)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    picture = cv2.imdecode(stored, cv2.IMREAD_COLOR_RGB) if len(stored) else None
    if picture is None:
        raise InputError(f"{path} is not a whole PNG or JPEG picture.")
    height, width = picture.shape[:2]
    if (width, height) != (camera.width, camera.height):
        raise InputError(
            f"{path} is {width}×{height}, and the scene's camera gives {camera.width}×"
            f"{camera.height}. Describe the camera that took it in a scene, and give --scene."
        )
    return np.asarray(picture, dtype=np.uint8)
