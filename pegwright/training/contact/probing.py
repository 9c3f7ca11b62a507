"""A program that rubs, tilts and twists the peg in the hole, so as to meet every contact state.

It aims by the true poses. Only the sensors' readings reach a recogniser.
"""

from collections.abc import Callable, Iterator
from itertools import islice, takewhile

import numpy as np

from pegwright.cell.cell import Cell
from pegwright.cell.command import PERIOD
from pegwright.cell.parts import MM
from pegwright.cell.pose import Array, Pose
from pegwright.sim.simulation import Simulation

_STROKES = 4
_LONGEST_STROKE = 20  # periods
_SHALLOW, _DEEP = 0.42, 0.88  # shares of the pins' length, between which strokes run
_RAMP = 4  # periods for a change of pose, so that the arm's inertia does not deal a blow

Misfit = Callable[[], Array]


class Probe:
    """Each phase pulls the peg towards a pose that is given in the true hole's frame."""

    def __init__(self, sim: Simulation, cell: Cell) -> None:
        self._sim, self._cell, self._rng, self._part = sim, cell, sim.rng, cell.part
        self._linear = self._rng.uniform(1500, 3000)
        self._angular = np.exp(self._rng.uniform(np.log(12), np.log(60)))
        self._play = max(self._part.clearance_mm, 0) * MM / 2
        self._peg_from_tool = sim.peg[0].inverse() @ cell.tool
        self._pose = np.zeros(6)

    def run(self) -> Iterator[None]:
        rng, length = self._rng, self._part.pin_length
        self._cell.set_stiffness(self._linear, self._angular)
        self._cell.limit_force(rng.uniform(6, 12))
        if rng.random() < 0.35:
            yield from self._rub_surface()
        yield from islice(self._stroke(lambda: np.zeros(6), _SHALLOW * length, 0.05), 8)
        for _ in range(_STROKES):
            end = _DEEP if self._depth < (_SHALLOW + _DEEP) / 2 * length else _SHALLOW
            yield from self._stroke(self._misfit(), end * length, rng.uniform(0.012, 0.025))
        yield from self._seat()

    @property
    def _depth(self) -> float:
        return float(self._sim.hole.vector[0, 2] - self._sim.peg.vector[0, 2])

    def _level(self, least: float, most: float) -> Array:
        """A vector of any direction, with a length in this range."""
        angle = self._rng.uniform(0, 2 * np.pi)
        level: Array = self._rng.uniform(least, most) * np.array([np.cos(angle), np.sin(angle)])
        return level

    def _rub_surface(self) -> Iterator[None]:
        rim = self._play + self._part.chamfer_mm * MM
        pose = np.zeros(6)
        pose[:2], pose[3:5] = self._level(rim + MM, 6 * MM), self._level(0, 0.03)
        yield from islice(self._pull(lambda: pose, -MM, 0.05), 3)
        for _ in range(2):
            press = self._rng.uniform(3, 10) / self._linear
            yield from islice(self._pull(lambda: pose, press, 0.04), int(self._rng.integers(8, 14)))
            pose[:2] += self._level(0, 4 * MM)
        yield from islice(self._pull(lambda: np.zeros(6), -MM, 0.05), _RAMP + 1)

    def _misfit(self) -> Misfit:
        """An error of the peg's pose that is more than the clearance allows."""
        rng, pose = self._rng, np.zeros(6)
        kind = rng.choice(["aside", "tilted", "twisted"], p=[0.3, 0.45, 0.25])
        # More than half a newton-metre would turn the peg between the fingers.
        excess, (x, y) = rng.uniform(0.1, 0.5) / self._angular, self._level(1, 1)

        def tilted() -> Array:
            depth = max(self._depth, _SHALLOW * self._part.pin_length)
            tilt = 2 * self._play / depth + excess
            misfit: Array = tilt * np.array([-y * depth / 2, x * depth / 2, 0, x, y, 0])
            return misfit

        if kind == "aside":
            give = 1 / self._linear + self._part.grasp_height**2 / self._angular
            pose[:2] = self._level(self._play + 2.5 * give, self._play + 6 * give)
        elif kind == "twisted":
            free = 1.3 * self._play / np.linalg.norm(self._part.tip_outline, axis=1).max()
            pose[5] = rng.choice([-1, 1]) * (free + excess)
        return tilted if kind == "tilted" else lambda: pose

    def _seat(self) -> Iterator[None]:
        pose = np.zeros(6)
        pose[:2] = self._level(0, 1.5 * MM)
        length, press = self._part.pin_length, self._rng.uniform(2, 10) / self._linear
        periods = round((length - self._depth) / (0.04 * PERIOD)) + 12
        yield from islice(self._pull(lambda: pose, length + press, 0.04), periods)

    def _stroke(self, misfit: Misfit, end: float, speed: float) -> Iterator[None]:
        """Until the peg is at the depth `end`, or has been stuck for a while."""
        way = np.sign(end - self._depth)
        pull = islice(self._pull(misfit, end + way * 10 * MM, speed), _LONGEST_STROKE)
        return takewhile(lambda _: way * (end - self._depth) > 0, pull)

    def _pull(self, misfit: Misfit, depth: float, speed: float) -> Iterator[None]:
        """For ever."""
        sim, cell, before, share = self._sim, self._cell, self._pose, 0.0
        while True:
            share = min(share + 1 / _RAMP, 1)
            self._pose = before + (misfit() - before) * share
            goal = sim.hole[0] @ Pose(self._pose).raised(-depth) @ self._peg_from_tool
            motion = goal - Pose(cell.batch.now.reference[0])
            motion[2] = np.clip(motion[2], -speed * PERIOD, speed * PERIOD)
            cell.move_by(*motion)
            yield
