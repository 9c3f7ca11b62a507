"""Many episodes on all cores, and their figures."""

import math
from collections import Counter
from collections.abc import Generator, Iterable
from dataclasses import dataclass
from statistics import median

import numpy as np

from pegwright.errors import InputError
from pegwright.runs.episode import Episode, Runner
from pegwright.runs.workers import Workers, map_in_order

PUBLISHED_SEED = 1_000_000  # training draws its seeds below this
EPISODE = "the episode with --seed {}"


@dataclass(frozen=True)
class Evaluation:
    """Times are medians over the successes. A figure with nothing to go on is None."""

    episodes: int
    success_rate: float
    ci95: tuple[float, float]
    first_try_rate: float  # successes in which no skill failed
    false_successes: int
    shortfalls: dict[str, int]  # the false successes, by what was missing
    cycle_time_s: float | None
    insert_time_s: float | None
    peak_force_n: float
    penetration_mm: float
    failures: dict[str, list[int]]
    models: dict[str, dict[str, str]]


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """The 95% interval of a rate."""
    z = 1.959964
    middle = (successes + z**2 / 2) / (trials + z**2)
    half = z / (trials + z**2) * math.sqrt(successes * (trials - successes) / trials + z**2 / 4)
    return max(0.0, middle - half), min(1.0, middle + half)


def run_episodes(
    runner: Runner, episodes: int, seed: int = PUBLISHED_SEED, workers: Workers = None
) -> Generator[Episode, None, None]:
    """In order. Episode i has the seed `seed + i`, and is the same with any number of workers."""
    return map_in_order(runner.run, range(seed, seed + episodes), workers, EPISODE)


def summarise(episodes: Iterable[Episode]) -> Evaluation:
    failures: dict[str, list[int]] = {}
    models: dict[str, dict[str, str]] = {}
    cycles, insertions, forces, overlaps = [], [], [], []
    first_tries, shortfalls = 0, Counter[str]()
    for episode in episodes:
        models |= episode.models
        forces.append(episode.peak_force_n)
        overlaps.append(episode.penetration_mm)
        if episode.false_success:
            shortfalls[episode.shortfall or "goal not reached"] += 1
        if episode.cause is not None:
            failures.setdefault(episode.cause, []).append(episode.seed)
            continue
        first_tries += not episode.setbacks
        cycles.append(episode.cycle_time_s)
        if episode.insert_time_s is not None:
            insertions.append(episode.insert_time_s)
    if not forces:
        raise InputError("There are no episodes to summarise. Run at least one.")
    return Evaluation(
        episodes=len(forces),
        success_rate=len(cycles) / len(forces),
        ci95=wilson_interval(len(cycles), len(forces)),
        first_try_rate=first_tries / len(forces),
        false_successes=shortfalls.total(),
        shortfalls=dict(shortfalls),
        cycle_time_s=median(cycles) if cycles else None,
        insert_time_s=median(insertions) if insertions else None,
        peak_force_n=float(np.mean(forces)),
        penetration_mm=float(np.percentile(overlaps, 95)),
        failures=failures,
        models=models,
    )
