"""Cuts training looks from layouts, each time aimed, obscured and exposed afresh."""

from dataclasses import replace

import cv2
import numpy as np
import torch

from pegwright.cell.camera import Picture
from pegwright.cell.pose import Array, Pose
from pegwright.perception import looks
from pegwright.perception.looks import CAPTURE, PARTS, WELL_AIMED, Look
from pegwright.sim.clutter import cover, draw_card
from pegwright.sim.scene import Clutter, Scene
from pegwright.training.pictures import Layout, wide_look

_WIDE_JITTER = np.array([0.025, 0.025, 0.08])
_GREY_NOISE = 0.67  # of one colour's: the length of the NTSC weights
# A part hidden by up to the first share counts as seen, and by the second or more as not seen.
_STILL_SEEN, _MOSTLY_HIDDEN = 0.42, 0.55

Tensors = tuple[torch.Tensor, ...]


class Sampler:
    def __init__(self, scene: Scene, layouts: list[Layout], rng: np.random.Generator) -> None:
        self._scene, self._layouts, self._rng = scene, layouts, rng
        self._wide, self._clutter = wide_look(scene), scene.clutter or Clutter()
        # How often a card hides some of the hole and of the peg.
        self._card_chance = (0.6 if self._clutter.hidden_share else 0.1, 0.1)

    def wide(self, count: int, twins: bool) -> Tensors:
        """Pictures, places and presence. With `twins`, the second half repeats the first."""
        rng, wide = self._rng, self._wide
        chosen = rng.integers(len(self._layouts), size=count)
        # Shifting and turning the look stands for moving the parts the other way.
        aims = rng.uniform(-1, 1, (count, 3)) * _WIDE_JITTER + (wide.x, wide.y, 0)
        if twins:
            half = count // 2
            chosen[half:] = chosen[:half]
            aims[half:] = aims[:half] + rng.normal(0, 0.06 * _WIDE_JITTER, (half, 3))
        pictures, places = [], []
        for index, (x, y, yaw) in zip(chosen, aims, strict=True):
            layout, look = self._layouts[index], replace(wide, x=x, y=y, yaw=yaw)
            picture = look.cut(self._scene.camera, layout.windows[0], layout.pictures[0])
            if rng.random() < self._card_chance[0]:
                self._hide(picture, look, layout.places[0], 0, rng.uniform(0.2, _STILL_SEEN))
            pictures.append(picture)
            places.append([wide.to_base(look.from_base(place)) for place in layout.places])
        present = [self._layouts[index].present for index in chosen]
        return self._exposed(pictures), _tensor(places), _tensor(present)

    def close(self, count: int) -> Tensors:
        """Pictures, the part that is sought in each, its offset, and whether it can be seen."""
        rng = self._rng
        sought = rng.integers(len(PARTS), size=count)
        # Well-aimed looks give the final answer, so they get most of the practice.
        reaches = rng.choice([1.2 * WELL_AIMED, 0.4 * CAPTURE, CAPTURE], count, p=[0.7, 0.18, 0.12])
        misses = rng.uniform(-1, 1, (count, 3)) * reaches
        samples = [self._close(part, miss) for part, miss in zip(sought, misses, strict=True)]
        pictures, offsets, seen = zip(*samples, strict=True)
        return self._exposed(list(pictures)), torch.tensor(sought), _tensor(offsets), _tensor(seen)

    def _close(self, part: int, miss: Array) -> tuple[Picture, Array, bool]:
        rng, chance = self._rng, self._rng.random()
        layout = self._layouts[rng.integers(len(self._layouts))]
        shown = 1 - part if chance < 0.03 else part  # now and then, the wrong part
        place, window = layout.places[shown], 1 + shown
        seen = bool(shown == part and layout.present[part])
        if 0.03 <= chance < 0.09:  # or somewhere else on the table
            spread = self._wide.span * 0.4
            place = np.array([self._wide.x, self._wide.y, 0]) + rng.uniform(-spread, spread, 3)
            if np.linalg.norm((place - layout.places[part])[:2]) > 2 * CAPTURE[0]:
                window, seen = 0, False
            else:
                place = layout.places[part]
        look = looks.close_look(self._scene.part, PARTS[part], place + miss)
        picture = look.cut(self._scene.camera, layout.windows[window], layout.pictures[window])
        if 0.09 <= chance < 0.17:
            self._hide(picture, look, place, part, rng.uniform(_MOSTLY_HIDDEN, 1))
            seen = False
        elif 0.17 <= chance < 0.18:
            picture, seen = np.zeros_like(picture), False
        elif rng.random() < self._card_chance[part]:
            self._hide(picture, look, place, part, rng.uniform(0.1, _STILL_SEEN))
        if self._clutter.blur_px and rng.random() < 0.75:
            blur = 0.65 * rng.uniform(0.1, self._clutter.blur_px)  # a look's pixels are coarser
            picture = np.asarray(cv2.GaussianBlur(picture, (0, 0), blur), dtype=np.uint8)
        return picture, look.from_base(place), seen

    def _hide(self, picture: Picture, look: Look, place: Array, part: int, share: float) -> None:
        camera, shape = self._scene.camera, self._scene.part
        face = Pose.at(place[0], place[1], look.height, yaw=place[2])
        card = draw_card(face, (shape.block, shape.plate)[part], share, self._rng)
        projection = np.linalg.solve(look.frame_from_look(camera), camera.projection).astype(float)
        cover(picture, projection, card, (self._rng.uniform(10, 230),))

    def _exposed(self, pictures: list[Picture]) -> torch.Tensor:
        grey = torch.from_numpy(np.stack(pictures)).float()
        low, high = self._clutter.exposure
        gain = _tensor(self._rng.uniform(min(low, 0.85), max(high, 1.15), (len(grey), 1, 1)))
        # One field of noise serves the batch, as drawing it costs more than cutting the looks.
        noise = torch.randn(grey.shape[1:]).mul_(_GREY_NOISE * self._scene.noise.pixel)
        return grey.mul_(gain).add_(noise).clamp_(0, 255)


def _tensor(values: object) -> torch.Tensor:
    return torch.from_numpy(np.array(values, dtype=np.float32))
