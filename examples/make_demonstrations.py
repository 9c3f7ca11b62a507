"""Makes the ten demonstrations in examples/demonstrations. No person gave them.

python examples/make_demonstrations.py NEW_FOLDER
"""

import itertools
import sys
import tempfile
from pathlib import Path

import numpy as np

from pegwright.runs import Experiment, Runner
from pegwright.runs.recording import record_episode
from pegwright.skills import Insertion, Steps
from pegwright.training.demonstrations.demonstration import Demonstration
from pegwright.training.demonstrations.recordings import read_recorded
from pegwright.training.demonstrations.spreadsheets import write_csv


class Demonstrator(Insertion):
    """Aims at the bores, a little carelessly, and gives way to what it feels. It never searches."""

    style: int
    """Seeds its speed, its push and its carelessness."""

    def steer(self) -> Steps:
        cell, rng = self.cell, np.random.default_rng(self.style)
        speed, push = rng.uniform(0.02, 0.04), rng.uniform(6.0, 7.0)
        aim = self.hole.position[:2] + rng.normal(0, 0.0002, 2)
        hanging = np.mean([reading.wrench[0, :3] for reading in cell.batch.recent], axis=0)
        while True:
            force = cell.wrench.force - hanging
            if self.depth < -0.001:
                sideways = 6.0 * (aim - cell.peg.position[:2])
            else:
                sideways = 0.0015 * force[:2]
            down = speed * np.clip(1 - force[2] / push, 0, 1)
            cell.move_by(*sideways * cell.period, -down * cell.period)
            yield


def demonstrations(recording: Path):
    """From seed 0 on. An attempt that fails is thrown away, as a person's would be."""
    tree = Path(__file__).with_name("demonstrator.yaml")
    for seed in itertools.count():
        experiment = Experiment(tree, "paper", nodes=(Demonstrator,), values=(("style", seed),))
        status = record_episode(Runner(experiment), seed, recording).status
        print(f"Seed {seed}: {status}")
        if status == "SUCCESS":
            whole = read_recorded(recording)
            heights = whole.tool.position[:, 2]
            last = slice(np.flatnonzero(heights > heights[-1] + 0.035)[-1], None)
            yield Demonstration(recording, whole.times[last], whole.tool[last], whole.wrench[last])


if __name__ == "__main__":
    if len(sys.argv) != 2 or Path(sys.argv[1]).exists():
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        shown = demonstrations(Path(scratch, "attempt.mcap"))
        for number in range(1, 11):
            write_csv(next(shown), folder / f"program-{number:02}.csv")
