"""Carry the peg to a given height over the hole, touching nothing."""

from typing import ClassVar

import numpy as np

from pegwright.cell import peg_state
from pegwright.cell.pose import Ids, Pose
from pegwright.skills.interface import Interface
from pegwright.training.task import KEEP_HOLD, Budget, Scales, Task, Verdict, closeness, per_axis


class AlignTask(Task):
    name = "align"
    scales: ClassVar[Scales] = {
        "goal_error": [per_axis(0.15, 0.3), per_axis(0.025, 0.06), per_axis(0.004, 0.015)],
        "tool_height": [[0.03]],
        "reference_rates": [per_axis(0.4, 0.8), per_axis(0.06, 0.15)],
        "spring": [per_axis(0.004, 0.04)],
    }
    interface = Interface(observes=tuple(scales), largest_step=(0.025,) * 3 + (0.035,) * 3)
    budget = Budget(samples=400_000)
    periods = 70
    first_hand_action = KEEP_HOLD

    def start(self, ids: Ids) -> None:
        setup = self.draw(ids)
        turn = self.around(ids, 0, 0, 0, 0.15, 0.15, 0.5) * self.sometimes(ids, 0.4)
        rise = 0.17 * self.rng.random(len(ids)) ** 2
        lifted = Pose(setup.peg.vector + turn).raised(0.01 + rise).vector
        # As after backing off from the hole.
        backed_off = setup.hole.raised(0.008 + rise / 2).vector
        backed_off += self.around(ids, 0.04, 0.04, 0, 0.1, 0.1, 0.05) * self.rng.random(
            (len(ids), 1)
        )
        self.start_holding(
            ids, setup, Pose(np.where(self.sometimes(ids, 0.25), backed_off, lifted))
        )
        hover = 0.003 + 0.06 * self.rng.random(len(ids)) ** 3
        self.aim.goal.vector[ids] = setup.hole.raised(hover).vector

    def judge(self) -> Verdict:
        cells = self.sim.cells
        error = self.aim.goal - Pose(cells.now.peg)
        aside = np.linalg.norm(error[:, :2], axis=1)
        # Arriving from above clears the block, and keeps the arm where it may move fast.
        too_low = np.maximum(np.clip(0.4 * (aside - 0.003), 0, 0.02) + error[:, 2], 0)
        progress = closeness(np.linalg.norm(error[:, :3], axis=1), 0.1, 0.001) - too_low / 0.03
        progress += 0.6 * closeness(aside, 0.3, 0.0007)
        progress += closeness(np.linalg.norm(error[:, 3:], axis=1), 0.4, 0.006)
        touch = self.forces.sum(1)
        return Verdict(
            progress=progress,
            cost=0.04 + 0.3 * (touch > 0.1),
            succeeded=peg_state.reached(cells, self.aim.goal, 0.0006, 0.0012, 0.008),
            failed=~cells.now.holding | (touch > 10),
            truth=np.tanh((self.sim.peg - self.sim.hole)[:, 2:3] / 0.02),
        )
