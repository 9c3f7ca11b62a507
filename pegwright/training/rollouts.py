"""Gathers experience for PPO, in this process or on a cluster's workers."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import nn

from pegwright.models import Tensor
from pegwright.sim.scene import Scene
from pegwright.sim.simulation import Simulation
from pegwright.training.episodes import Mixture, Outcome, joined
from pegwright.training.networks import Squash
from pegwright.training.recipes.lesson import Lesson
from pegwright.training.task import Task
from pegwright.training.task_checks import check_finite
from pegwright.training.tasks import find_task

SMALLEST_BATCH = 16  # below this, a thread spends its time waiting for Python's lock


@dataclass(frozen=True)
class Order:
    """The policy to act with, and how far training has come."""

    mlp: nn.Module
    noise: torch.Tensor
    done_share: float
    seed: tuple[int, ...] = ()  # for a worker that has no cells yet


@dataclass(frozen=True)
class Rollout:
    """The axes are period and cell. What is seen has one period more than what is done."""

    sensors: Tensor
    truth: Tensor
    actions: Tensor
    outcomes: list[Outcome]

    @classmethod
    def of(cls, parts: Sequence["Rollout"]) -> "Rollout":
        """The parts' cells side by side."""
        arrays = zip(*((part.sensors, part.truth, part.actions) for part in parts), strict=True)
        sensors, truth, actions = (np.concatenate(same, axis=1) for same in arrays)
        periods = zip(*(part.outcomes for part in parts), strict=True)
        return cls(sensors, truth, actions, [joined(outcomes) for outcomes in periods])


class Gatherer:
    """Its cells go on from one rollout to the next."""

    def __init__(
        self,
        kind: type[Task],
        scene: Scene,
        cells: int,
        threads: int,
        seed: Sequence[int],
        done_share: float,
    ) -> None:
        self._tasks = _share_out(kind, scene, cells, threads, np.random.default_rng(seed))
        self._tell_tasks(done_share)
        self.episodes, self.squash = Mixture(self._tasks, threads), Squash(kind)

    @torch.no_grad()
    def __call__(self, order: Order) -> Rollout:
        self._tell_tasks(order.done_share)
        torch.set_num_threads(1)  # its idle threads would spin on the cores that the cells need
        seen, actions, outcomes = [self.seen()], [], []
        for _ in range(self._tasks[0].budget.horizon):
            mean = order.mlp(torch.from_numpy(seen[-1][0]).to(order.noise.device))
            actions.append(torch.normal(mean, order.noise.expand_as(mean)).cpu().numpy())
            outcomes.append(self.episodes.step(actions[-1]))
            seen.append(self.seen())
        sensors, truth = map(np.stack, zip(*seen, strict=True))
        check_finite(self._tasks[0], truth, "the truth")
        return Rollout(sensors, truth, np.stack(actions), outcomes)

    def seen(self) -> tuple[Tensor, Tensor]:
        """By the actor, and besides by the critic."""
        return self.squash(torch.from_numpy(self.episodes.observation)).numpy(), self.episodes.truth

    def _tell_tasks(self, done_share: float) -> None:
        for task in self._tasks:
            task.done_share = done_share


@dataclass
class FarGatherer:
    """A worker's gatherer. One that replaces a dead worker's begins with new episodes."""

    task: (
        str | type[Task] | Lesson
    )  # a plug-in's class can be sent only by name, a recipe's not at all
    plugins: tuple[str | Path, ...]
    scene: Scene
    cells: int
    gatherer: Gatherer | None = None

    def __call__(self, order: Order) -> Rollout:
        if self.gatherer is None:
            torch.manual_seed(int(np.random.SeedSequence(order.seed).generate_state(1)[0]))
            task = self.task
            kind = task.task() if isinstance(task, Lesson) else find_task(task, self.plugins)
            self.gatherer = Gatherer(kind, self.scene, self.cells, 1, order.seed, order.done_share)
        return self.gatherer(order)


def _share_out(
    kind: type[Task], scene: Scene, cells: int, threads: int, rng: np.random.Generator
) -> list[Task]:
    """Cuts the cells of each variant into a batch for each thread."""
    variants = kind.variants(scene)
    others = [max(1, round(cells * share)) for _, share in variants[1:]]
    tasks = []
    for (variant, _), count in zip(variants, [cells - sum(others), *others], strict=True):
        batches = max(1, min(threads, count // SMALLEST_BATCH))
        for size in map(len, np.array_split(range(count), batches)):
            tasks.append(kind(Simulation(variant, rng.spawn(1)[0], "mujoco", size), size))
    return tasks
