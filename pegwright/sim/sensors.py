"""The camera and the tracker of a simulated cell."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from pegwright.cell.camera import Picture, Window
from pegwright.cell.parts import MM, PartName
from pegwright.cell.pose import Pose
from pegwright.sim.scene import Scene
from pegwright.sim.setup import draw_offsets
from pegwright.sim.stage import Light, Renderer, Snapshot

# Loading the arm's meshes takes as long as half an episode, so a process keeps its renderer.
shared_renderer = lru_cache(maxsize=1)(Renderer)


def with_noise(pixels: Picture, deviation: float, rng: np.random.Generator) -> Picture:
    noisy = pixels + deviation * rng.standard_normal(pixels.shape, dtype=np.float32)
    return noisy.round().clip(0, 255).astype(np.uint8)


class SimulatedFeed:
    """Draws only the window that is asked for. Its pixels are those of the whole frame."""

    def __init__(
        self, scene: Scene, rng: np.random.Generator, truth: Callable[[], Snapshot]
    ) -> None:
        self.camera = scene.camera
        self.light = Light.draw(rng)
        self.black = False
        self._scene, self._rng, self._truth = scene, rng, truth

    def picture(self, window: Window) -> Picture:
        if self.black:
            pixels = np.zeros((window.rows, window.columns, 3), dtype=np.uint8)
        else:
            renderer = shared_renderer(self._scene.part)
            pixels = renderer.picture(self._truth(), self.camera, window, self.light)
        return with_noise(pixels, self._scene.noise.pixel, self._rng)


class SimulatedTracker:
    """At 30 readings a second there is a new one for each control period, held until `refresh`."""

    def __init__(self, scene: Scene, rng: np.random.Generator) -> None:
        noise, self._rng = scene.noise, rng
        self._deviation = np.repeat([noise.tracker_mm * MM, np.radians(noise.tracker_deg)], 3)
        self.deviation = self._deviation[[0, 1, 5]]
        bounds = np.array([[noise.hole_offset_mm * MM], [np.radians(noise.hole_offset_deg)]])
        self._hole_offset = draw_offsets(bounds[0], bounds[1], rng)[0]
        self._readings: dict[PartName, Pose] = {}

    def refresh(self, truth: Snapshot) -> None:
        hole = truth.hole.vector + self._hole_offset
        peg, hole = self._rng.normal([truth.peg.vector, hole], self._deviation)
        self._readings = {"peg": Pose(peg), "hole": Pose(hole)}

    def read(self, part: PartName) -> Pose:
        return self._readings[part]
