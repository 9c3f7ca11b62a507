"""Lets a person slide the hole or the peg during an episode, as the scenes' disturbances do."""

from collections.abc import Callable

import numpy as np

from pegwright.cell.parts import PartName
from pegwright.sim.disturbances import HoleSlides, PegSlides
from pegwright.sim.simulation import Simulation


class Pusher:
    """The scene's own disturbance goes on beside the pushes."""

    def __init__(self, sim: Simulation) -> None:
        self._sim = sim
        self._slides: dict[str, Callable[[float], None]] = {}
        if sim.before_step:
            self._slides["scene"] = sim.before_step
        sim.before_step = self._step

    def push(self, part: PartName, x: float, y: float) -> None:
        """Slides the part this far [m] at 0.1 m/s, in place of an unfinished push on it."""
        if length := float(np.hypot(x, y)):
            kind = HoleSlides if part == "hole" else PegSlides
            direction = np.array([x, y, 0.0]) / length
            self._slides[part] = kind(self._sim, direction, length, waits=False)

    def _step(self, time_step: float) -> None:
        for slide in self._slides.values():
            slide(time_step)
