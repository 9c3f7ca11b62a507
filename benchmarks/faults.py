"""Injects faults into `assemble` at random moments, and checks that the arm ends at rest, safely.

Usage: python benchmarks/faults.py [FAULTS] [ENGINE]
"""

import sys
from collections import Counter
from contextlib import closing, suppress
from functools import partial

import numpy as np

from pegwright.cell.dynamics import arm_model, tool_kinematics
from pegwright.cli.run_options import with_progress
from pegwright.runs import Experiment, Runner
from pegwright.runs.evaluation import PUBLISHED_SEED
from pegwright.runs.workers import map_in_order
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
# At rest: the hand within half a second, and within five the elbow, which settles about it.
HAND_AT_REST, JOINTS_AT_REST, SETTLING = 0.005, 0.02, 5.0  # m/s, rad/s, s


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


def trial(runner: Runner, seed: int) -> tuple[str, float, float, float]:
    """The fault, the peak load, the hand's speed half a second after the end, and the settling."""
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
        ended, engine = world.time, world.sim.engine
        for _ in range(10):
            world.advance()
        jacobian = tool_kinematics(arm_model(runner.scene.arm), engine.joints)[1][0]
        speed = float(np.linalg.norm(jacobian[:3] @ engine.joint_speeds[0]))
        while np.abs(engine.joint_speeds).max() > JOINTS_AT_REST and world.time <= ended + SETTLING:
            world.advance()
        return fault, world.referee.peak_load, speed, world.time - ended


if __name__ == "__main__":
    count, engine = [*sys.argv[1:], *["1000", "bullet"][len(sys.argv) - 1 :]]
    seeds = range(PUBLISHED_SEED, PUBLISHED_SEED + int(count))
    work = partial(trial, Runner(Experiment("assemble", "paper", engine)))
    results = list(with_progress(map_in_order(work, seeds, None), len(seeds), "Faults"))
    print("| Fault | Trials | Violations | Peak load | Hand after 0.5 s | All joints still by |")
    print("| --- " * 6 + "|")
    for fault, trials in Counter(result[0] for result in results).items():
        rows = np.array([result[1:] for result in results if result[0] == fault])
        violations = (~(rows <= (40, HAND_AT_REST, SETTLING))).any(1).sum()
        load, speed, settling = rows.max(0)
        worst = f"{load:.1f} N | {1000 * speed:.1f} mm/s | {settling:.2f} s"
        print(f"| {fault} | {trials} | {violations} | {worst} |")
