"""Pictures as cameras and editors save them."""

import struct

import cv2
import numpy as np
import pytest

from pegwright.cell.camera import Camera
from pegwright.errors import InputError
from pegwright.perception.stills import read_picture

CAMERA = Camera(position=(1, 0, 1), looks_at=(0, 0, 0), vertical_view_deg=30, width=96, height=64)
GREY = np.add.outer(np.arange(64), 2 * np.arange(96)).astype(np.uint8)
RGB = np.dstack([GREY, GREY // 2, 0 * GREY])
BGR = RGB[..., ::-1]


def encoded(picture, suffix=".png"):
    return cv2.imencode(suffix, picture)[1].tobytes()


def on_its_side(picture):
    """A JPEG whose EXIF orientation, 6, asks for a quarter turn clockwise."""
    tags = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, 6, 0, 0)
    jpeg = encoded(np.rot90(picture), ".jpg")
    return jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(tags) + 2) + tags + jpeg[2:]


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "vue de côté.png").write_bytes(content)
        return read_picture(tmp_path / "vue de côté.png", CAMERA)

    return read


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (encoded(BGR, ".jpg"), RGB),
        (encoded(GREY), np.dstack([GREY] * 3)),
        (encoded(np.dstack([BGR, GREY])), RGB),
        (encoded(BGR.astype(np.uint16) * 257), RGB),
        (on_its_side(BGR), RGB),
    ],
    ids=["jpeg", "grey", "alpha", "16 bits", "exif"],
)
def test_a_picture_reads_as_a_viewer_shows_it(read, content, expected):
    assert np.abs(read(content).astype(int) - expected).max() <= 5


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a whole"),
        (b"picture,x,y,yaw", "not a whole"),
        (encoded(BGR)[:-20], "not a whole"),
        (encoded(BGR, ".jpg")[:-200], "not a whole"),
        (encoded(BGR[:32, :48]), "is 48×32, and the scene's camera gives 96×64"),
    ],
    ids=["empty", "text", "cut png", "cut jpeg", "small"],
)
def test_a_bad_picture_is_explained(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)
