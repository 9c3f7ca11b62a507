"""The time of a tick of `assemble`, and the memory of an evaluation as it grows.

Usage: python benchmarks/running.py [EPISODES]. Run it on a quiet machine.
"""

import resource
import sys
import time

import numpy as np

from pegwright.runs import Experiment, Runner, run_episodes, summarise


def tick_times() -> np.ndarray:
    """In µs, leaving out each episode's first tick, which sets the nodes up."""
    times: list[float] = []

    def watch(tree, _) -> None:
        if tree.count == 0:
            tree.add_pre_tick_handler(lambda _: times.append(-time.perf_counter()))
            tree.add_post_tick_handler(lambda _: times.append(times.pop() + time.perf_counter()))
        elif tree.count == 1:
            times.pop()

    runner = Runner(Experiment("assemble", "paper"))
    for seed in range(20):
        runner.run(seed, [watch])
    return 1e6 * np.array(times)


def memory(episodes: int) -> None:
    """Short episodes, in this process: what could leak is made once an episode."""

    def reported(results):
        for done, episode in enumerate(results, 1):
            if done in (episodes // 100, episodes // 10, episodes):
                peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
                print(f"After {done:,} episodes: {peak:.0f} MB")
            yield episode

    summarise(reported(run_episodes(Runner(Experiment("locate", "paper")), episodes, workers=1)))


if __name__ == "__main__":
    median, high = np.percentile(tick_times(), (50, 99))
    print(f"Tick: median {median:.0f} µs, 99th percentile {high:.0f} µs")
    memory(int(sys.argv[1]) if sys.argv[1:] else 10_000)
