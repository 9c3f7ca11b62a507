"""The round trip of examples/learned, judged by the truth."""

from collections import Counter
from functools import partial

import numpy as np
import typer
from episodes import over_seeds, rate
from tables import ROOT

from pegwright.runs import Experiment, Runner
from pegwright.sim.world import World

EXAMPLE = ROOT / "examples" / "learned"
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


def main(episodes: int = 60) -> None:
    """Prints how the round trips ended."""
    runner = Runner(Experiment(EXAMPLE / "round_trip.yaml", "paper", models=EXAMPLE / "models"))
    trips = over_seeds(partial(round_trip, runner), episodes, "Round trips")
    ends, distances, times = zip(*trips, strict=True)
    print(rate(ends.count("success") / episodes, episodes), dict(Counter(ends)))
    print(f"Medians: {np.median(distances) * 1000:.2f} mm from the start, {np.median(times):.2f} s")


if __name__ == "__main__":
    typer.run(main)
