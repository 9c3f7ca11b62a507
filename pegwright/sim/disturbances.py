"""Things that go wrong on purpose, in a simulation of one cell."""

import numpy as np

from pegwright.cell import panda
from pegwright.cell.parts import MM
from pegwright.cell.pose import Array, Pose
from pegwright.sim.shapes import TABLE_FRICTION
from pegwright.sim.simulation import Simulation

BLACKOUT_SECONDS = 1.0
_SLIDE_SPEED = 0.1


def draw_slide(rng: np.random.Generator, shortest: float, longest: float) -> tuple[Array, float]:
    """A level direction and a length."""
    bearing = rng.uniform(0, 2 * np.pi)
    return np.array([np.cos(bearing), np.sin(bearing), 0.0]), rng.uniform(shortest, longest)


class HoleSlides:
    """The block slides. If it `waits`, it starts when the peg is 30 mm off the table."""

    def __init__(self, sim: Simulation, direction: Array, length: float, waits: bool) -> None:
        self._sim, self._direction, self._left, self._started = sim, direction, length, not waits

    def __call__(self, time_step: float) -> None:
        sim = self._sim
        self._started = self._started or sim.peg.vector[0, 2] > 30 * MM
        if self._started and self._left > 0:
            step = min(self._left, _SLIDE_SPEED * time_step)
            self._left -= step
            sim.move_hole(Pose(sim.hole.vector + np.append(step * self._direction, (0, 0, 0))))


class PegSlides:
    """The peg is pushed. If it `waits`, it starts when the hand has come down to 0.25 m."""

    def __init__(self, sim: Simulation, direction: Array, length: float, waits: bool) -> None:
        self._sim, self._direction, self._length, self._waits = sim, direction, length, waits
        self._start = self._last = sim.peg.position[0].copy()
        self._seconds = 0.0

    def __call__(self, time_step: float) -> None:
        sim, duration = self._sim, self._length / _SLIDE_SPEED
        if self._seconds > duration + 0.15:
            return
        if self._waits and self._seconds == 0 and sim.cells.now.tool[0, 2] > 0.25:
            return
        self._seconds += time_step
        position = sim.engine.pegs.position[sim.cells.chosen, 0]
        velocity, self._last = (position - self._last) / time_step, position
        # A finger that leads the peg along the line, and overcomes the table's friction.
        mass, sliding = sim.cells.part.mass_kg, self._seconds < duration
        lead = self._start + self._direction * min(self._seconds * _SLIDE_SPEED, self._length)
        lag = self._direction * _SLIDE_SPEED * sliding - velocity
        push = mass * (3600 * (lead - position) + 20 * lag)
        push += self._direction * sliding * TABLE_FRICTION * mass * panda.GRAVITY
        sim.engine.push_peg(push[None] * (1, 1, 0) * (self._seconds <= duration + 0.15))
