"""The camera and the tracker of a simulated cell."""

from collections.abc import Callable

import cv2
import numpy as np

from pegwright.cell.camera import Picture, Window
from pegwright.cell.parts import MM, PartName
from pegwright.cell.pose import Array, Pose
from pegwright.sim.clutter import Decor, cover, draw_card, draw_decor
from pegwright.sim.renderer import shared_renderer
from pegwright.sim.scene import Scene
from pegwright.sim.setup import draw_offsets
from pegwright.sim.snapshot import Snapshot
from pegwright.sim.stage import Light


class SimulatedFeed:
    """Draws only the window that is asked for. Its pixels are those of the whole frame."""

    def __init__(self, scene: Scene, rng: np.random.Generator, truth: Callable[[], Snapshot]):
        self.camera = scene.camera
        self._scene, self._rng, self._truth = scene, rng, truth
        self._light, self._blur, self._exposure = Light.draw(rng), 0.0, 1.0
        self._decor: Decor | None = None
        self._card: Array | None = None
        self._frame: dict[Window, Picture] = {}
        self._black = False
        if clutter := scene.clutter:
            start = truth()
            parts = np.array([start.peg.position[:2], start.hole.position[:2]])
            self._decor = draw_decor(clutter, parts, rng)
            self._blur, self._exposure = (
                rng.uniform(0, clutter.blur_px),
                rng.uniform(*clutter.exposure),
            )
            self._card_colour = tuple(rng.uniform(10, 230, 3))
            if clutter.hidden_share:
                self._card = draw_card(start.hole, scene.part.block, clutter.hidden_share, rng)

    def next_frame(self, black: bool) -> None:
        self._frame, self._black = {}, black

    def picture(self, window: Window) -> Picture:
        if window not in self._frame:
            shape = window.rows, window.columns, 3
            light = np.zeros(shape, np.float32) if self._black else self._blurred(window)
            noise = self._scene.noise.pixel * self._rng.standard_normal(shape, dtype=np.float32)
            exposed = (light * np.float32(self._exposure) + noise).round().clip(0, 255)
            self._frame[window] = exposed.astype(np.uint8)
        return self._frame[window]

    def _blurred(self, window: Window) -> Picture:
        if not self._blur:
            return self._sharp(window)
        # Blur mixes in neighbours, so every pixel is needed, and a margin.
        left, top, columns, rows, step = window
        margin = int(3 * self._blur) + 1
        spans = columns * step + 2 * margin, rows * step + 2 * margin
        sharp = self._sharp(Window(left - margin, top - margin, *spans))
        soft: Picture = np.asarray(cv2.GaussianBlur(sharp, (2 * margin + 1,) * 2, self._blur))
        return soft[margin:-margin:step, margin:-margin:step]

    def _sharp(self, window: Window) -> Picture:
        renderer = shared_renderer(self._scene)
        pixels = renderer.picture(self._truth(), self.camera, window, self._light, self._decor)
        if self._card is not None:
            cover(pixels, window.from_frame @ self.camera.projection, self._card, self._card_colour)
        return pixels


class SimulatedTracker:
    """At 30 readings a second there is a new one for each control period, held until `refresh`."""

    def __init__(self, scene: Scene, rng: np.random.Generator, chosen: Callable[[], int]) -> None:
        noise, self._rng, self._chosen = scene.noise, rng, chosen
        self._deviation = np.repeat([noise.tracker_mm * MM, np.radians(noise.tracker_deg)], 3)
        self.deviation = self._deviation[[0, 1, 5]]
        bounds = np.array([[noise.hole_offset_mm * MM], [np.radians(noise.hole_offset_deg)]])
        longest, widest = bounds.repeat(len(scene.kit), axis=1)
        self._hole_offsets = draw_offsets(longest, widest, rng)
        self._readings: dict[PartName, Pose] = {}

    def refresh(self, pegs: Pose, holes: Pose) -> None:
        """Takes the true poses of all the parts."""
        peg, hole = self._rng.normal(
            [pegs.vector, holes.vector + self._hole_offsets], self._deviation
        )
        self._readings = {"peg": Pose(peg), "hole": Pose(hole)}

    def read(self, part: PartName) -> Pose:
        return self._readings[part][self._chosen()]
