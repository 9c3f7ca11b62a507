"""The task of Liu et al. (2024): any stretch of an assembly, under a sum of its rewards."""

from typing import Annotated, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from pegwright.cell import limits, peg_state
from pegwright.cell.parts import MM
from pegwright.cell.pose import Array, Ids, Mask, Pose
from pegwright.cell.spec import Spec
from pegwright.sim import truth
from pegwright.sim.simulation import Simulation
from pegwright.skills.observations import lowest_edge
from pegwright.training.recipes import equations
from pegwright.training.recipes.estimates import EstimateBank, tracker_errors
from pegwright.training.task import Task, Verdict

_STATES = ("standing", "lifted", "aligned", "inserted")
# The defaults of `Pick` and `Align`, and how near to its goal each must bring the peg.
_LIFT, _LIFTED_WITHIN = 0.05, (6 * MM, 6 * MM, 0.035)
_HOVER, _ALIGNED_WITHIN = 7 * MM, (1.2 * MM, 2 * MM, 0.015)
# Of the fingers from the gripping point. Unbounded, a policy saves time by pinching the top edge.
_GRASPED_WITHIN = 6 * MM
_Pay = Annotated[float, Field(ge=-1e6, le=1e6)]


class Weights(Spec):
    pick: _Pay = 0.0  # equation 15
    align: _Pay = 0.0  # equation 18
    insert: _Pay = 0.0  # equation 20
    # The paper has neither of these two.
    height: _Pay = 0.0  # −tanh of the peg's distance from the goal's height
    place: _Pay = 0.0  # −tanh of its distance from the goal, sideways


class Stretch(Spec):
    """Where the peg starts and must end, and what is paid on the way."""

    starts: Literal["standing", "lifted", "aligned"]
    ends: Literal["lifted", "aligned", "inserted"]
    reward: Weights
    success_pays: _Pay  # in each period after success, for ever
    reward_scale: Annotated[float, Field(gt=0, le=1000)] = 1.0
    max_force: Annotated[float, Field(ge=5, le=limits.MAX_FORCE)] = limits.MAX_FORCE
    poses: Literal["exact", "tracker", "estimator"] = "tracker"
    rendered_starts: Annotated[int, Field(ge=1, le=100_000)] = 500  # for the estimator

    @model_validator(mode="after")
    def _goes_forwards(self) -> Self:
        if _STATES.index(self.ends) <= _STATES.index(self.starts):
            raise ValueError(f"it must end in a later state than it starts: {', '.join(_STATES)}")
        return self


class PaperTask(Task):
    """The paper pays r(s) each period. Here `progress` is r, which comes to the same thing.

    A critic that starts from r(s) / (1 − d), the worth of staying put under the discount d, is
    left with the error r(s') + d r(s') / (1 − d) − r(s) / (1 − d) = (r(s') − r(s)) / (1 − d).
    PPO normalises advantages, so the constant factor only sets the critic's unit.
    """

    stretch: ClassVar[Stretch]

    def __init__(self, sim: Simulation, cells: int) -> None:
        super().__init__(sim, cells)
        self._lifted = Pose(np.zeros((cells, 6)))  # the peg's expected pose after picking

    def start(self, ids: Ids) -> None:
        stretch, setup, count = self.stretch, self.draw(ids), len(ids)
        hole = Pose(setup.hole.vector + self._hole_errors(setup.hole))
        peg = Pose(setup.peg.vector.copy())
        if stretch.poses != "exact":
            peg.vector[:] += tracker_errors(self.sim.scene, "peg", count, self.rng)
        lifted, aligned = peg.raised(_LIFT), hole.raised(_HOVER)
        if stretch.starts == "standing":
            self.sim.reset(ids, setup)
            self.sim.cells.believe_peg_at(ids, peg)
        else:
            before = {"lifted": (lifted, _LIFTED_WITHIN), "aligned": (aligned, _ALIGNED_WITHIN)}
            pose, (aside, up, angle) = before[stretch.starts]
            askew = self.around(ids, aside, aside, up, angle, angle, angle)
            self.start_holding(ids, setup, Pose(pose.vector + askew))
        seat = hole.raised(-self.part.pin_length)
        goal = {"lifted": lifted, "aligned": aligned, "inserted": seat}[stretch.ends]
        self.aim.goal.vector[ids], self._lifted.vector[ids] = goal.vector, lifted.vector
        self.sim.cells.command.max_force[ids] = stretch.max_force

    def judge(self) -> Verdict:
        stretch, peg = self.stretch, self.sim.peg
        reward, succeeded = self._reward(), self._succeeded()
        goal = self.aim.goal if stretch.ends == "lifted" else self.sim.hole
        error = peg - goal
        return Verdict(
            progress=stretch.reward_scale * np.where(succeeded, stretch.success_pays, reward),
            cost=0.0,
            succeeded=succeeded,
            truth=np.tanh(np.hstack([error / 0.1, error / 0.005, error[:, :2] / MM])),
            score=reward,
        )

    def _hole_errors(self, hole: Pose) -> Array:
        scene, stretch = self.sim.scene, self.stretch
        if stretch.poses == "estimator":
            episodes = 1 + self.budget.samples // self.periods  # a short run needs no more
            return EstimateBank.of(scene, min(stretch.rendered_starts, episodes)).errors_at(hole)
        errors = tracker_errors(scene, "hole", len(hole.vector), self.rng)
        return errors * (stretch.poses == "tracker")

    def _handle(self) -> Pose:
        return self.sim.peg @ Pose.at(z=self.part.grasp_height)

    def _reward(self) -> Array:
        sim, weights, goal = self.sim, self.stretch.reward, self.aim.goal
        peg, now = sim.peg, sim.cells.now
        handle = self._handle()
        # By its height alone, a peg that was knocked over would count as lifted.
        lifted = now.holding & (lowest_edge(sim.cells, peg) > MM)
        return (
            weights.pick * equations.pick_reward(Pose(now.tool), handle, peg, self._lifted, lifted)
            + weights.align * equations.align_reward(peg, sim.hole)
            + weights.insert * equations.insert_reward(peg, sim.hole.raised(-self.part.pin_length))
            - weights.height * np.tanh(equations.height_distance(peg, goal))
            - weights.place * np.tanh(equations.centre_distance(peg, goal))
        )

    def _succeeded(self) -> Mask:
        """The leaf would end, by its sensors, and the peg really is there."""
        sim, goal, ends = self.sim, self.aim.goal, self.stretch.ends
        if ends == "inserted":
            felt = peg_state.inserted(sim.cells, goal.raised(self.part.pin_length))
            return felt & truth.seated(self.part, sim.peg, sim.hole)
        within = _LIFTED_WITHIN if ends == "lifted" else _ALIGNED_WITHIN
        slip = np.abs(Pose(sim.cells.now.peg) - sim.peg)[:, :3].max(1)
        there: Mask = peg_state.reached(sim.cells, goal, *within) & (slip < 3 * MM)
        if ends == "lifted":
            gap = np.linalg.norm(self._handle().position - sim.cells.now.tool[:, :3], axis=1)
            there &= gap < _GRASPED_WITHIN
        return there
