"""A learned skill: pegwright train pull-out --plugin pull_out.py --scene paper --out mine"""

import numpy as np

from pegwright.cell.pose import Pose
from pegwright.skills.interface import Interface
from pegwright.training.task import KEEP_HOLD, Budget, Task, Verdict, closeness, per_axis


class PullOut(Task):
    """Draw the held peg out of its bores without wedging it, and stop above the hole."""

    interface = Interface(
        observes=("goal_error", "reference_rates", "spring", "wrench"),
        largest_step=per_axis(0.004, 0.01),
    )
    budget = Budget(samples=120_000, hidden=(64, 64))
    first_hand_action = KEEP_HOLD

    def start(self, ids):
        setup = self.draw(ids)
        depth = self.part.pin_length * np.minimum(self.rng.uniform(0, 2, len(ids)), 1)
        self.start_holding(ids, setup, setup.hole.raised(-depth))
        # The tree's estimate of the hole will be a little wrong.
        believed = Pose(setup.hole.vector + self.around(ids, 0.002, 0.002, 0, 0, 0, 0.02))
        self.aim.goal.vector[ids] = believed.raised(self.rng.uniform(0.01, 0.03, len(ids))).vector

    def judge(self):
        error = self.aim.goal - self.sim.peg
        distance, turn = np.linalg.norm(error.reshape(-1, 2, 3), axis=2).T
        force = self.forces.sum(1)
        return Verdict(
            progress=closeness(distance, 0.02, 0.002) + closeness(turn, 0.4, 0.02),
            cost=0.04 + 0.004 * force,
            succeeded=self.arrived(tolerance=0.001, angle=0.015),
            failed=~self.sim.cells.now.holding | (force > 35),
        )
