"""Runs a task's episodes side by side, starting each cell again as it ends."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from pegwright.cell.pose import Array, Mask
from pegwright.models import Tensor
from pegwright.skills.observations import Observer
from pegwright.training.task import Task
from pegwright.training.task_checks import check_finite, check_started, check_verdict

_FAILURE_PENALTY = 4.0


@dataclass
class Outcome:
    reward: Array
    succeeded: Mask
    ended: Mask
    timed_out: Mask
    periods: Array
    score: Array  # the mean of `Verdict.score` over the longest episode, if it stayed as it is now


def joined(outcomes: Iterable[Outcome]) -> Outcome:
    """The outcomes of several batches, as one batch's."""
    fields = zip(*(vars(outcome).values() for outcome in outcomes), strict=True)
    return Outcome(*map(np.concatenate, fields))


class Episodes:
    """`observation` is what the policy sees now, and `truth` what the critic sees besides."""

    def __init__(self, task: Task) -> None:
        self.task = task
        cells, interface = len(task.aim.periods), task.interface
        self._observer = Observer(interface.observes, interface.history, cells)
        motions = interface.actions - 1
        self._reach = np.append(np.full(motions, 1.2), 0.7 + abs(task.first_hand_action))
        self._last_motion = np.zeros((cells, motions))
        self._scored = np.zeros(cells)
        task.start(np.arange(cells))
        check_started(task)
        check_verdict(task, task.judge())
        self.begin(np.zeros(cells, dtype=bool))

    def step(self, actions: Tensor) -> Outcome:
        outcome = self.act(actions)
        self.begin(outcome.ended)
        return outcome

    def act(self, actions: Tensor) -> Outcome:
        """The first half of a step: one period passes, and is judged. `begin` must follow."""
        task = self.task
        task.interface.command(task.sim.cells, actions.clip(-1, 1))
        task.sim.advance()
        task.aim.periods += 1
        verdict = task.judge()
        succeeded = verdict.succeeded & ~verdict.failed
        # A failure earns no progress: a flung peg may be anywhere.
        reward = np.where(verdict.failed, -_FAILURE_PENALTY, verdict.progress - self._progress)
        reward += task.budget.success_bonus * succeeded - verdict.cost
        reward -= task.budget.overreach * (np.maximum(np.abs(actions) - self._reach, 0) ** 2).sum(1)
        # Without this, policies learn to shake about the goal and let the arm's inertia smooth it.
        motion = actions[:, :-1].clip(-1, 1)
        change = ((motion - self._last_motion) ** 2).sum(1) * (task.aim.periods > 1)
        reward -= task.budget.smoothness * change
        self._last_motion = motion
        over = succeeded | verdict.failed
        timed_out = ~over & (task.aim.periods >= task.periods)
        check_finite(task, reward, "the progress or the cost")
        periods = task.aim.periods.copy()
        self._scored += verdict.score
        score = (self._scored + verdict.score * (task.periods - periods)) / task.periods
        return Outcome(reward, succeeded, over | timed_out, timed_out, periods, score)

    def last_observation(self) -> Tensor:
        """Between `act` and `begin`: what the policy would see if no cell began again."""
        return self._observer.preview(self.task.sim.cells, self.task.aim)

    def begin(self, ended: Mask) -> None:
        """Starts these cells again, and observes all."""
        task = self.task
        if ended.any():
            task.aim.periods[ended] = self._scored[ended] = 0
            task.start(np.flatnonzero(ended))
        verdict = task.judge()
        self._progress: Array = verdict.progress
        known = [] if verdict.truth is None else [verdict.truth]
        known += [verdict.progress / 5, self._last_motion]
        self.truth = np.column_stack(known).astype(np.float32)
        self.observation = self._observer.observe(task.sim.cells, task.aim)


class Mixture:
    """The episodes of several batches of a task, as one. The engine and the controller
    release Python's lock, so threads step the batches side by side.
    """

    def __init__(self, tasks: Sequence[Task], threads: int) -> None:
        self._pool = ThreadPoolExecutor(threads)
        self._parts = [Episodes(task) for task in tasks]
        self._borders = np.cumsum([len(task.aim.periods) for task in tasks])[:-1]

    @property
    def observation(self) -> Tensor:
        return np.concatenate([part.observation for part in self._parts])

    @property
    def truth(self) -> Tensor:
        return np.concatenate([part.truth for part in self._parts])

    def step(self, actions: Tensor) -> Outcome:
        stepped = self._pool.map(Episodes.step, self._parts, np.split(actions, self._borders))
        return joined(stepped)
