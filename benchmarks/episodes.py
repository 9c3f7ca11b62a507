"""Runs episodes from the published seed, on all cores, and words their figures."""

import dataclasses
import json
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from tables import ROOT

from pegwright.cli.run_options import with_progress
from pegwright.runs import Experiment, Runner, summarise
from pegwright.runs.agreement import CONDITIONS, Agreement
from pegwright.runs.evaluation import PUBLISHED_SEED, wilson_interval
from pegwright.runs.workers import map_in_order

Result = TypeVar("Result")


def over_seeds(
    work: Callable[[int], Result], count: int, title: str, first: int = PUBLISHED_SEED
) -> Iterator[Result]:
    return with_progress(map_in_order(work, range(first, first + count), None), count, title)


def rate(share: float, episodes: int) -> str:
    """With Wilson's 95% interval."""
    low, high = wilson_interval(round(share * episodes), episodes)
    return f"{share:.1%} ({100 * low:.1f}–{100 * high:.1f})"


def _watched(runner: Runner, seed: int):
    agreement = Agreement()
    episode = runner.run(seed, [agreement] if runner.experiment.scene == "camera" else [])
    return episode, agreement.counts()


def measure(tree: str, scene: str, engine: str, episodes: int) -> dict:
    """The keys of `eval --json`, and on `camera` how often each condition is right.

    The result is kept in out/benchmark/, so a stopped run goes on. Delete that to start afresh.
    """
    kept = ROOT / "out" / "benchmark" / f"{tree}-{scene}-{engine}-{episodes}.json"
    if not kept.exists():
        work, began = partial(_watched, Runner(Experiment(tree, scene, engine))), time.monotonic()
        results, counts = zip(*over_seeds(work, episodes, kept.stem), strict=True)
        row = dataclasses.asdict(summarise(results)) | {"seconds": time.monotonic() - began}
        for name in CONDITIONS:
            ticks = sum((count[name] for count in counts), Counter())
            row[name] = (ticks[True, True] + ticks[False, False]) / max(ticks.total(), 1)
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(row))
    return json.loads(kept.read_text())
