"""Three costs of running that speed.py does not show. Run them on a quiet machine."""

import resource
import tempfile
import time
from pathlib import Path

import numpy as np
import typer

from pegwright.runs import Experiment, Runner, run_episodes, summarise
from pegwright.runs.recording import record_episode
from pegwright.skills import Skill, Steps
from pegwright.skills.interface import PolicyManifest
from pegwright.skills.policy import SHIPPED

app = typer.Typer(help=__doc__, add_completion=False, no_args_is_help=True)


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


@app.command()
def tick() -> None:
    """The time of a tick of `assemble`, beside that of one call of a graph."""
    with tempfile.TemporaryDirectory() as folder:
        bare = Path(folder) / "bare.yaml"
        bare.write_text("trees: {Main: BareGraph}")
        for name, tree in (("assemble", "assemble"), ("one call of a graph", bare)):
            median, high = np.percentile(tick_times(tree), (50, 99))
            print(f"Tick of {name}: median {median:.0f} µs, 99th percentile {high:.0f} µs")


@app.command()
def memory(episodes: int = 10_000) -> None:
    """The peak as short episodes add up in one process: what could leak is made once an episode."""

    def reported(results):
        for done, episode in enumerate(results, 1):
            if done in (episodes // 100, episodes // 10, episodes):
                peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
                print(f"After {done:,} episodes: {peak:.0f} MB")
            yield episode

    summarise(reported(run_episodes(Runner(Experiment("locate", "paper")), episodes, workers=1)))


@app.command()
def recording(episodes: int = 12) -> None:
    """What recording adds to the processor time of `assemble`."""
    with tempfile.TemporaryDirectory() as folder:
        for scene in ("paper", "camera"):
            runner, path = Runner(Experiment("assemble", scene)), Path(folder, "run.mcap")
            record_episode(runner, 0, path)
            spent = {False: 0.0, True: 0.0}
            for seed in range(episodes):
                for recorded in (seed % 2 == 0, seed % 2 == 1):  # neither always goes first
                    began = time.process_time()
                    record_episode(runner, seed, path) if recorded else runner.run(seed)
                    spent[recorded] += time.process_time() - began
            print(f"{scene}: {spent[True] / spent[False] - 1:+.1%}")


if __name__ == "__main__":
    app()
