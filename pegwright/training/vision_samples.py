"""Cuts training looks from rendered layouts, each time aimed and exposed afresh."""

from dataclasses import replace

import numpy as np
import torch

from pegwright.perception import looks
from pegwright.perception.looks import CAPTURE, PARTS, Look
from pegwright.sim.scene import Scene
from pegwright.training.pictures import Layout, wide_look

_WIDE_JITTER = np.array([0.025, 0.025, 0.08])
_GREY_NOISE = 0.67  # of one colour's: the length of the NTSC weights


class Sampler:
    def __init__(self, scene: Scene, layouts: list[Layout], rng: np.random.Generator) -> None:
        self._scene, self._layouts, self._rng = scene, layouts, rng
        self._wide = wide_look(scene)

    def wide(self, count: int, twins: bool) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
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
            pictures.append(self._cut(layout, 0, look))
            places.append([wide.to_base(look.from_base(place)) for place in layout.places])
        present = [self._layouts[index].present for index in chosen]
        return self._exposed(pictures), _tensor(places), _tensor(present)

    def close(self, count: int) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor, torch.Tensor]:
        """Pictures, the part that is sought in each, its offset, and whether it is there."""
        rng = self._rng
        sought = rng.integers(len(PARTS), size=count)
        # Now and then the look lands on the wrong part.
        shown = np.where(rng.random(count) < 0.04, 1 - sought, sought)
        # Well-aimed looks give the final answer, so they get most of the practice.
        reach = rng.choice([0.08, 0.3, 1.0], (count, 1), p=[0.55, 0.25, 0.2])
        misses = rng.uniform(-1, 1, (count, 3)) * CAPTURE * reach
        pictures, offsets, seen = [], [], []
        for part, there, miss in zip(sought, shown, misses, strict=True):
            layout = self._layouts[rng.integers(len(self._layouts))]
            place = layout.places[there]
            look = looks.close_look(self._scene.part, PARTS[part], place + miss)
            pictures.append(self._cut(layout, 1 + there, look))
            offsets.append(look.from_base(place))
            seen.append(part == there and layout.present[part])
        dark = rng.random(count) < 0.01
        exposed = self._exposed([p * ~black for p, black in zip(pictures, dark, strict=True)])
        return exposed, torch.from_numpy(sought), _tensor(offsets), _tensor(seen & ~dark)

    def _cut(self, layout: Layout, which: int, look: Look) -> np.ndarray:
        return look.cut(self._scene.camera, layout.windows[which], layout.pictures[which])

    def _exposed(self, pictures: list[np.ndarray]) -> torch.Tensor:
        grey = torch.from_numpy(np.stack(pictures)).float()
        gain = _tensor(self._rng.uniform(0.85, 1.15, (len(grey), 1, 1)))
        noise = torch.randn_like(grey).mul_(_GREY_NOISE * self._scene.noise.pixel)
        return grey.mul_(gain).add_(noise).clamp_(0, 255)


def _tensor(values: object) -> torch.Tensor:
    return torch.from_numpy(np.array(values, dtype=np.float32))
