"""Grasp the peg by its handle and lift it to a given height and orientation."""

from typing import ClassVar

import numpy as np

from pegwright.cell import panda, peg_state
from pegwright.cell.pose import Ids, Pose
from pegwright.sim.simulation import Simulation
from pegwright.skills.interface import Interface
from pegwright.training.task import Budget, Scales, Task, Verdict, closeness, per_axis

_KNOCKED = 0.008  # how far the peg may be pushed before it is held
_GOOD_GRASP = 0.004


class PickTask(Task):
    name = "pick"
    scales: ClassVar[Scales] = {
        "grasp_error": [per_axis(0.2, 0.4), per_axis(0.04, 0.1), per_axis(0.008, 0.015)],
        "goal_error": [per_axis(0.08, 0.3), per_axis(0.015, 0.05)],
        "reference_rates": [per_axis(0.4, 0.8)],
        "spring": [per_axis(0.005, 0.04)],
        "hand_gap": [[0.04]],
        "holding": [[0.5]],
    }
    interface = Interface(observes=tuple(scales), largest_step=(0.03,) * 3 + (0.04,) * 3)
    budget = Budget(samples=900_000)
    periods = 100

    def __init__(self, sim: Simulation, cells: int) -> None:
        super().__init__(sim, cells)
        self._stood_at = np.zeros((cells, 2))

    def start(self, ids: Ids) -> None:
        setup = self.draw(ids)
        # Besides home: anywhere over the table, and close above the peg as on a second try.
        anywhere = self.around(ids, 0.16, 0.2, 0.1, 0.05, 0.05, 0.5) + (0.48, 0, 0.21, 0, 0, 0)
        above = setup.peg.raised(0.11).vector + self.around(ids, 0.03, 0.03, 0.03, 0.05, 0.05, 0.2)
        tool = Pose(np.where(self.sometimes(ids, 0.6), above, anywhere))
        away = self.sometimes(ids, 0.6)
        setup.joints = np.where(away, self.joints_at(tool), setup.joints)
        closed = (away * self.sometimes(ids, 0.15))[:, 0]
        setup.hand_width *= 1 - closed * self.rng.random(len(ids))
        self.sim.reset(ids, setup)
        seen = setup.peg.vector + self.around(ids, 0.0008, 0.0008, 0, 0, 0, 0.004)
        self.sim.cells.believe_peg_at(ids, Pose(seen))
        turn = self.around(ids, 0, 0, 0, 0.15, 0.15, 0.5) * self.sometimes(ids, 0.5)
        height = 0.02 + 0.16 * self.rng.random(len(ids)) ** 2
        self.aim.goal.vector[ids] = Pose(seen + turn).raised(height).vector
        self._stood_at[ids] = setup.peg.vector[:, :2]

    def judge(self) -> Verdict:
        now, peg = self.sim.cells.now, self.sim.peg
        handle = Pose(np.column_stack([peg.apply((0, 0, self.part.grasp_height)), peg.rpy]))
        to_handle, to_goal = handle - Pose(now.tool), self.aim.goal - peg
        aside = np.linalg.norm(to_handle[:, :2], axis=1)
        gap = np.linalg.norm(to_handle[:, :3], axis=1)
        # The way in is from above: while off to the side, the hand should be higher up.
        too_low = np.maximum(np.clip(aside - 0.004, 0, 0.045) + to_handle[:, 2], 0)
        reach = closeness(gap, 0.1, 0.004) + closeness(aside, 0.3, 0.002) - too_low / 0.03
        square = closeness(np.linalg.norm(to_handle[:, 3:], axis=1), 0.5, 0.004)
        handle_width = self.part.handle[1]
        opening = np.clip((gap - 0.004) / 0.04, 0, 1) * (panda.HAND_OPENING - handle_width)
        fingers = -np.abs(now.hand_width - handle_width - opening) / 0.03
        lift = closeness(np.linalg.norm(to_goal[:, :3], axis=1), 0.1, 0.004)
        lift += 0.7 * closeness(np.linalg.norm(to_goal[:, 3:], axis=1), 0.5, 0.02)

        # A hurried or crooked grasp leaves the peg elsewhere in the hand than the cell believes.
        misjudged = np.abs(Pose(now.peg) - peg)
        sloppy = np.minimum(misjudged[:, 2] / 0.001 + misjudged[:, 3:].max(1) / 0.03, 2)

        moved = np.linalg.norm(peg.vector[:, :2] - self._stood_at, axis=1) > _KNOCKED
        let_go = ~now.holding & (moved | (peg.vector[:, 2] > 0.004))
        arrived = peg_state.reached(self.sim.cells, self.aim.goal, 0.004, 0.004, 0.025)
        pressing = np.maximum(self.forces.sum(1) - 4, 0)
        return Verdict(
            progress=reach + square + fingers + now.holding * (7 + lift - sloppy),
            cost=0.04 + 0.02 * pressing,
            succeeded=arrived & (gap < _GOOD_GRASP),
            failed=let_go | (pressing > 30) | (now.holding & (gap > 5 * _GOOD_GRASP)),
            truth=np.column_stack([np.tanh(to_handle[:, :3] / 0.005), np.tanh(pressing / 10)]),
        )
