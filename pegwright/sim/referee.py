"""Judges an episode from the engine's true state. No skill can reach it."""

import numpy as np

from pegwright.cell.command import PERIOD
from pegwright.cell.parts import MM
from pegwright.cell.pose import Pose
from pegwright.sim import truth
from pegwright.sim.engine import (
    HAND_ON_HOLE,
    HAND_ON_TABLE,
    ON_OTHER_PEGS,
    OVERLAP,
    PEG_ON_HOLE,
    PEG_ON_TABLE,
)
from pegwright.sim.simulation import Simulation

FORCE_LIMIT = 40.0
FORCE_WINDOW = 0.05
_TOUCH, _KNOCK = 0.01, 1.0  # N
_HAND_CLEAR = 0.03  # from the grasp point, beyond which the pads are off the handle


class Referee:
    """Call `watch` after each control period of a simulation of one cell."""

    def __init__(self, sim: Simulation) -> None:
        self._sim, self._parts = sim, list(sim.scene.kit.values())
        self._recent = np.zeros((round(FORCE_WINDOW * sim.engine.rate), 4))
        self.peak_force = 0.0  # of the peg on the hole
        self.peak_load = 0.0  # of the peg and the robot on the hole, or on the table
        self.penetration = 0.0
        self.knocked = False  # whether a peg other than the chosen one has been run into
        self._timed = 0  # the part whose insertion is being timed
        self._met_at: float | None = None
        self._seated_at: float | None = None

    def watch(self, time: float) -> None:
        sim, contacts = self._sim, self._sim.contacts[:, 0]
        on_hole = contacts[:, PEG_ON_HOLE]
        on_table = contacts[:, PEG_ON_TABLE] + contacts[:, HAND_ON_TABLE]
        on_block = on_hole + contacts[:, HAND_ON_HOLE]
        forces = np.column_stack([on_hole, on_block, on_table, contacts[:, ON_OTHER_PEGS]])
        window = len(self._recent)
        history = np.vstack([self._recent, forces])
        totals, self._recent = history.cumsum(0), history[-window:]
        peaks = (totals[window:] - totals[:-window]).max(0) / window
        self.peak_force = max(self.peak_force, float(peaks[0]))
        self.peak_load = max(self.peak_load, float(peaks[1:].max()))
        self.knocked |= bool(peaks[3] > _KNOCK)
        self.penetration = max(self.penetration, float(contacts[:, OVERLAP].max()))

        if sim.cells.chosen != self._timed:
            self._timed, self._met_at = sim.cells.chosen, None
        near = np.abs(sim.peg - sim.hole)[0, :2].max() < sim.cells.part.block[:2].min() / 2
        entered = near and sim.peg.vector[0, 2] < sim.hole.vector[0, 2]
        if self._met_at is None and (entered or on_hole.max() > _TOUCH):
            # The start of the period, so that an insertion is never timed too short.
            self._met_at = time - PERIOD
        if not (entered and self.seated):
            self._seated_at = None
        elif self._seated_at is None:
            self._seated_at = time

    @property
    def seated(self) -> bool:
        """Of the chosen part."""
        return bool(truth.seated(self._sim.cells.part, self._sim.peg, self._sim.hole)[0])

    @property
    def all_seated(self) -> bool:
        pegs, holes = self._sim.pegs, self._sim.holes
        return all(truth.seated(part, pegs[i], holes[i])[0] for i, part in enumerate(self._parts))

    @property
    def let_go(self) -> bool:
        sim = self._sim
        tool, width = Pose(sim.cells.now.tool[0]).position, sim.engine.hand_width[0]
        return all(
            np.linalg.norm(tool - sim.pegs[i, 0].apply((0, 0, part.grasp_height))) > _HAND_CLEAR
            or width > part.handle[1] + 2 * MM
            for i, part in enumerate(self._parts)
        )

    @property
    def safe(self) -> bool:
        return self.peak_load <= FORCE_LIMIT

    @property
    def insert_time(self) -> float | None:
        """From the first contact with the hole, or entry into it, until seated."""
        if self._met_at is None or self._seated_at is None:
            return None
        return self._seated_at - self._met_at
