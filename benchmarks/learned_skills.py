"""The round trip of examples/learned, judged by the truth: python learned_skills.py [EPISODES]"""

import sys
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np

from pegwright.runs import Experiment, Runner
from pegwright.runs.evaluation import PUBLISHED_SEED, wilson_interval
from pegwright.runs.workers import map_in_order
from pegwright.sim.world import World

EXAMPLE = Path(__file__).parents[1] / "examples" / "learned"
_NEAR, _UPRIGHT = 0.003, 0.02


def round_trip(runner: Runner, seed: int) -> tuple[str, float, float]:
    """How it ended, the peg's distance [m] from where it began, and the time."""
    pegs, assembled, let_go = [], [], []

    def watch(_: object, world: World) -> None:
        pegs.append(world.sim.peg.vector[0].copy())
        let_go.append(world.referee.let_go)
        assembled.append(world.referee.seated and let_go[-1])

    episode = runner.run(seed, [watch])
    distance = float(np.linalg.norm((pegs[-1] - pegs[0])[:3]))
    stands = distance < _NEAR and np.abs(pegs[-1][3:5]).max() < _UPRIGHT and let_go[-1]
    if episode.status != "SUCCESS" or not episode.safe:
        return f"{episode.cause} at seed {seed}", distance, episode.cycle_time_s
    end = "success" if any(assembled) and stands else f"false success at seed {seed}"
    return end, distance, episode.cycle_time_s


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 100
    runner = Runner(Experiment(EXAMPLE / "round_trip.yaml", "paper", models=EXAMPLE / "models"))
    seeds = range(PUBLISHED_SEED, PUBLISHED_SEED + count)
    ends, distances, times = zip(
        *map_in_order(partial(round_trip, runner), seeds, None), strict=True
    )
    print(Counter(ends), "95% interval", wilson_interval(ends.count("success"), count))
    print(f"Medians: {np.median(distances) * 1000:.2f} mm from the start, {np.median(times):.2f} s")
