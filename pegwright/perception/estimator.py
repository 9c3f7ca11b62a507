"""Finds a part in the camera's pictures: first over the whole table, then by close looks."""

from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from pegwright.cell.camera import Camera, Window
from pegwright.cell.cell import CameraFeed
from pegwright.cell.parts import Part, PartName
from pegwright.errors import InputError
from pegwright.models import Manifest, ModelShelf, Tensor
from pegwright.perception import looks
from pegwright.perception.estimate import Estimate
from pegwright.perception.looks import CAPTURE, PARTS, SIDE, WELL_AIMED, Look

SHIPPED = Path(__file__).with_name("models")
WIDE, CLOSE = "locate-wide", "locate-close"

_MOST_CLOSE_LOOKS = 5
# With a third of the block hidden the network is surer than this, and with most hidden less sure.
_SURELY_SEEN = 0.9
_WIDEST_DEVIATION = np.array([0.001, 0.001, 0.025])
_Coordinate = Annotated[float, Field(ge=-100, le=100)]


class EstimatorManifest(Manifest):
    """The camera and the part that the pictures showed, and where the parts stood."""

    camera: Camera
    part: Part
    centre: tuple[_Coordinate, _Coordinate]
    spread: Annotated[float, Field(gt=0, le=10)]


class WideManifest(EstimatorManifest):
    def shapes(self) -> tuple[list[int], list[int]]:
        """For the hole and the peg: x, y and yaw in the base frame."""
        return [SIDE, SIDE], [len(PARTS), 3]


class CloseManifest(EstimatorManifest):
    def shapes(self) -> tuple[list[int], list[int]]:
        """For each part: x, y and yaw from the look's, their deviations, and if it is there."""
        return [SIDE, SIDE], [len(PARTS), 7]


class Estimator:
    def __init__(self, shelf: ModelShelf, camera: Camera, part: Part) -> None:
        self._wide = shelf.load(WIDE, WideManifest, SHIPPED)
        self._close = shelf.load(CLOSE, CloseManifest, SHIPPED)
        self._camera, self._part = camera, part
        for model in (self._wide, self._close):
            trained = model.manifest
            # Clearance and chamfer move edges by less than a pixel.
            same_part = (trained.part.pins, trained.part.pin_length) == (part.pins, part.pin_length)
            if trained.camera != camera or not same_part:
                raise InputError(
                    f"The estimator in {model.folder} was trained for another "
                    f"{'camera' if same_part else 'part'}. Train one with "
                    "`pegwright train locate --scene SCENE --out DIR`, then add --models DIR."
                )
        wide = self._wide.manifest
        self._wide_look = looks.wide_look(part, wide.centre, wide.spread)
        self._wide_window = self._wide_look.window(camera, looks.WIDE_STEP)

    def locate(self, feed: CameraFeed, which: PartName) -> Estimate | None:
        """None where the part cannot be made out. It is taken to stand upright on the table."""
        index = PARTS.index(which)
        place = self._wide(self._cut(feed, self._wide_look, self._wide_window))[0, index]
        for _ in range(_MOST_CLOSE_LOOKS):
            if not np.isfinite(place).all():
                break
            look = looks.close_look(self._part, which, place)
            answer = self._close(self._cut(feed, look, look.window(self._camera)))[0, index]
            offset, deviation, seen = answer[:3], answer[3:6], answer[6]
            place = look.to_base(offset.clip(-CAPTURE, CAPTURE))
            if (np.abs(offset) <= WELL_AIMED).all():
                if not (seen >= _SURELY_SEEN and (deviation <= _WIDEST_DEVIATION).all()):
                    break
                return Estimate(self._part.standing(which, *place), deviation.astype(float))
        return None

    def _cut(self, feed: CameraFeed, look: Look, window: Window) -> Tensor:
        grey = looks.to_grey(feed.picture(window))
        return look.cut(self._camera, window, grey)[None].astype(np.float32)
