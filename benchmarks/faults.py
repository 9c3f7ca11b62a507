"""Injects faults into `assemble` at random moments, and checks that the arm ends at rest, safely.

Usage: python benchmarks/faults.py [FAULTS] [ENGINE]
"""

import sys
from collections import Counter
from contextlib import closing, suppress
from functools import partial

import numpy as np

from pegwright.cli.run_options import with_progress
from pegwright.runs import Experiment, Runner
from pegwright.runs.evaluation import PUBLISHED_SEED
from pegwright.runs.workers import available_cores, map_in_order
from pegwright.sim.world import World
from pegwright.skills import Skill, Workplace
from pegwright.skills.policy import PolicySkill
from pegwright.trees import NodeError, Status

SENSORS = {"encoders": "read_joints", "force sensor": "read_wrench", "hand": "read_hand"}
FAULTS = (
    *(f"{kind} {sensor}" for sensor in SENSORS for kind in ("NaN", "frozen")),
    "NaN policy",
    "skill raises",
)
AT_REST = 0.02  # rad/s, of the fastest joint


def inject(fault: str, world: World, tree) -> None:
    kind, _, what = fault.partition(" ")
    if what in SENSORS:
        read, kept = getattr(world.sim, SENSORS[what]), []

        def broken():
            kept[:] = kept or [np.array(read())]
            return kept[0] * (np.nan if kind == "NaN" else 1)

        setattr(world.sim, SENSORS[what], broken)
    for node in tree.root.iterate():
        if what == "policy" and isinstance(node, PolicySkill):
            for pilot in node._pilots.values():
                pilot.act = lambda: np.full((1, 7), np.nan, np.float32)
        if what == "raises" and isinstance(node, Skill):
            node.update = lambda: 1 / 0


def trial(runner: Runner, seed: int) -> tuple[str, float, float]:
    """The fault, the peak load, and the fastest joint's speed half a second after the end."""
    fault, moment = FAULTS[seed % len(FAULTS)], np.random.default_rng(seed).uniform(0.1, 4.3)
    with closing(World(runner.scene, seed, runner.experiment.engine)) as world:
        tree = runner.plan.build(clock=lambda: world.time, context=Workplace(world.cell))
        with suppress(NodeError), tree:
            while tree.tick_until_quiet() is Status.RUNNING:
                if world.time >= moment:
                    inject(fault, world, tree)
                    moment = np.inf
                world.advance()
        if moment < np.inf:  # the assembly was over first
            return trial(runner, seed + 1000 * len(FAULTS))
        for _ in range(10):
            world.advance()
        return fault, world.referee.peak_load, float(np.abs(world.sim.engine.joint_speeds).max())


if __name__ == "__main__":
    count, engine = [*sys.argv[1:], *["1000", "bullet"][len(sys.argv) - 1 :]]
    seeds = range(PUBLISHED_SEED, PUBLISHED_SEED + int(count))
    work = partial(trial, Runner(Experiment("assemble", "paper", engine)))
    results = list(
        with_progress(map_in_order(work, seeds, available_cores()), len(seeds), "Faults")
    )
    print("| Fault | Trials | Violations | Peak load | Fastest joint at the end |")
    print("| --- | --- | --- | --- | --- |")
    for fault, trials in Counter(result[0] for result in results).items():
        loads, speeds = np.array([result[1:] for result in results if result[0] == fault]).T
        violations = ((loads > 40) | ~(speeds < AT_REST)).sum()
        print(
            f"| {fault} | {trials} | {violations} | {loads.max():.1f} N | {speeds.max():.3f} rad/s |"
        )
