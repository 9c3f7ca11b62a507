"""Measures the locating leaves against the truth, from episodes' start states."""

import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np

from pegwright.cell.camera import Picture, Window
from pegwright.cell.cell import CameraFeed
from pegwright.cell.parts import MM
from pegwright.cell.pose import Pose
from pegwright.models import ModelShelf
from pegwright.runs.episode import blaming
from pegwright.runs.evaluation import EPISODE
from pegwright.runs.workers import Workers, map_in_order
from pegwright.sim.scene import Scene
from pegwright.sim.world import World
from pegwright.skills import NODES, Workplace
from pegwright.trees import Plan, Status, prepare


@dataclass(frozen=True)
class Sighting:
    position_error: float
    yaw_error: float
    covered: bool  # the truth lies within the 95% radius
    yaw_covered: bool
    seconds: float  # of the processor, without rendering


@dataclass(frozen=True)
class Accuracy:
    """Errors are means unless they say otherwise, over the episodes in which the part was seen."""

    episodes: int
    not_seen: int
    position_error_mm: float | None = None
    position_error_p99_mm: float | None = None
    yaw_error_deg: float | None = None
    position_coverage: float | None = None
    yaw_coverage: float | None = None
    rate_hz: float | None = None


class _TimedFeed:
    def __init__(self, feed: CameraFeed) -> None:
        self.camera, self._feed, self.seconds = feed.camera, feed, 0.0

    def picture(self, window: Window) -> Picture:
        began = time.thread_time()
        picture = self._feed.picture(window)
        self.seconds += time.thread_time() - began
        return picture


def sightings(
    scene: Scene, episodes: int, seed: int, models: Path | None = None, workers: Workers = None
) -> Iterator[tuple[Sighting | None, Sighting | None]]:
    """Of the hole and of the peg, for each episode."""
    seeds = range(seed, seed + episodes)
    return map_in_order(partial(_sight_both, scene, models), seeds, workers, EPISODE)


def accuracy(all_sightings: Iterable[Sighting | None]) -> Accuracy:
    listed = list(all_sightings)
    seen = [sighting for sighting in listed if sighting]
    if not seen:
        return Accuracy(len(listed), len(listed))
    errors = np.array([sighting.position_error for sighting in seen]) / MM
    return Accuracy(
        episodes=len(listed),
        not_seen=len(listed) - len(seen),
        position_error_mm=float(errors.mean()),
        position_error_p99_mm=float(np.percentile(errors, 99)),
        yaw_error_deg=float(np.degrees(np.mean([sighting.yaw_error for sighting in seen]))),
        position_coverage=float(np.mean([sighting.covered for sighting in seen])),
        yaw_coverage=float(np.mean([sighting.yaw_covered for sighting in seen])),
        rate_hz=len(seen) / sum(sighting.seconds for sighting in seen),
    )


@cache
def _plan(main: str) -> Plan:
    return prepare("locate", NODES, main=main)


def _sight_both(
    scene: Scene, models: Path | None, seed: int
) -> tuple[Sighting | None, Sighting | None]:
    cv2.setNumThreads(0)  # the rate is that of one core
    with closing(World(scene, seed)) as world, blaming(seed):
        workplace = Workplace(world.cell, ModelShelf(models))
        hole = _sight(_plan("Hole"), world, workplace, world.snapshot().hole)
        return hole, _sight(_plan("Peg"), world, workplace, world.snapshot().peg)


def _sight(plan: Plan, world: World, workplace: Workplace, truth: Pose) -> Sighting | None:
    feed = world.cell.feed = _TimedFeed(world.cell.feed) if world.cell.feed else None
    with plan.build(clock=lambda: world.time, context=workplace) as tree:
        tree.setup()
        seconds = 0.0
        while True:
            began = time.thread_time()
            status = tree.tick_until_quiet()
            seconds += time.thread_time() - began
            if status is not Status.RUNNING:
                break
            world.advance()
        if status is not Status.SUCCESS:
            return None
        found = tree.blackboard
        error = found["pose"] - truth
        off, turned = float(np.hypot(*error[:2])), abs(float(error[5]))
        covered = off <= found["uncertainty"], turned <= found["yaw_uncertainty"]
        return Sighting(off, turned, *covered, seconds - (feed.seconds if feed else 0.0))
