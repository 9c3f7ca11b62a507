"""The time of a tick of `assemble`, and the memory of an evaluation as it grows.

Usage: python benchmarks/running.py [EPISODES]. Run it on a quiet machine.
"""

import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from pegwright.runs import Experiment, Runner, run_episodes, summarise
from pegwright.skills import Skill, Steps
from pegwright.skills.interface import PolicyManifest
from pegwright.skills.policy import SHIPPED


class BareGraph(Skill):
    """The least that a learned leaf can do: one call of the graph, on inputs that never change."""

    def run(self) -> Steps:
        model = self.workplace.models.load("insert", PolicyManifest, SHIPPED)
        act = model.bound_to(np.zeros((1, *model.manifest.shapes()[0]), np.float32))
        for _ in range(100):
            act()
            yield


def tick_times(tree: str | Path) -> np.ndarray:
    """In µs, leaving out each episode's first tick, which sets the nodes up."""
    times: list[float] = []

    def watch(tree, _) -> None:
        if tree.count == 0:
            tree.add_pre_tick_handler(lambda _: times.append(-time.perf_counter()))
            tree.add_post_tick_handler(lambda _: times.append(times.pop() + time.perf_counter()))
        elif tree.count == 1:
            times.pop()

    runner = Runner(Experiment(tree, "paper", nodes=(BareGraph,)))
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
    with tempfile.TemporaryDirectory() as folder:
        bare = Path(folder) / "bare.yaml"
        bare.write_text("trees: {Main: BareGraph}")
        for name, tree in (("assemble", "assemble"), ("one call of a graph", bare)):
            median, high = np.percentile(tick_times(tree), (50, 99))
            print(f"Tick of {name}: median {median:.0f} µs, 99th percentile {high:.0f} µs")
    memory(int(sys.argv[1]) if sys.argv[1:] else 10_000)
