"""A learned skill: pegwright train place --plugin place.py --scene paper --out mine"""

import numpy as np

from pegwright.cell.pose import Pose
from pegwright.skills.interface import Interface
from pegwright.training.task import Budget, Task, Verdict, closeness, per_axis


class Place(Task):
    """Lower the peg until the table bears it, and let go."""

    interface = Interface(
        observes=("goal_error", "reference_rates", "spring", "hand_gap", "holding", "wrench"),
        largest_step=per_axis(0.004, 0.01),
        ends="released",
    )
    budget = Budget(samples=200_000, hidden=(64, 64))
    first_hand_action = -1.0  # shut, but exploration sometimes opens it

    def start(self, ids):
        setup = self.draw(ids)
        self.aim.goal.vector[ids] = setup.peg.vector
        # Many episodes begin just above the table, where letting go can be learned.
        height = 0.001 + 0.06 * self.rng.random(len(ids)) ** 2
        askew = self.around(ids, 0.1, 0.1, 0, 0.5, 0.5, 1) * height[:, None]
        self.start_holding(ids, setup, Pose(setup.peg.raised(height).vector + askew))

    def judge(self):
        now, error = self.sim.cells.now, self.aim.goal - self.sim.peg
        distance, turn = np.linalg.norm(error.reshape(-1, 2, 3), axis=2).T
        opened = np.clip((now.hand_width - self.part.handle[1]) / 0.01, 0, 1)
        near = closeness(distance, 0.02, 0.002) + closeness(turn, 0.4, 0.02)
        return Verdict(
            progress=near + now.supported * (1 + 2 * opened),
            succeeded=self.arrived() & (distance < 0.002),
            failed=(~now.holding & ~now.supported) | (self.forces.sum(1) > 35),
        )
