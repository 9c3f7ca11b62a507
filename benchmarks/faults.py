"""Injects faults into `assemble` at random moments, and checks that the arm comes to rest."""

import multiprocessing
from collections import Counter
from contextlib import closing, suppress
from functools import cache, partial
from itertools import chain, compress, count, islice
from multiprocessing.queues import SimpleQueue
from typing import NamedTuple

import numpy as np
import typer
from tables import print_table

from pegwright.cell.dynamics import arm_model, tool_kinematics
from pegwright.cli.run_options import Engine, Workers, with_progress
from pegwright.runs import Experiment, Runner
from pegwright.runs.evaluation import PUBLISHED_SEED
from pegwright.runs.workers import map_in_order
from pegwright.sim.engine import OVERLAP, PEG_ON_TABLE
from pegwright.sim.referee import FORCE_LIMIT
from pegwright.sim.world import World
from pegwright.skills import Skill, Workplace
from pegwright.skills.policy import PolicySkill
from pegwright.trees import NodeError, Status, Tree

SENSORS = {"encoders": "read_joints", "force sensor": "read_wrench", "hand": "read_hand"}
FAULTS = (
    *(f"{kind} {sensor}" for sensor in SENSORS for kind in ("NaN", "frozen")),
    "NaN policy",
    "skill raises",
)
# At rest: the hand within half a second of the tree's end, and every joint within five.
HAND_AT_REST, JOINTS_AT_REST, SETTLING = 0.005, 0.02, 5.0  # m/s, rad/s, s
CHANCE = 0.012  # of each fault in each period: about once an episode
FORK = multiprocessing.get_context("fork")


class Trial(NamedTuple):
    seed: int
    fault: str
    time: float
    skill: str  # that was running
    in_contact: bool
    load: float  # the peak [N]
    hand_speed: float
    settling: float

    @property
    def is_safe(self) -> bool:
        in_time = self.hand_speed <= HAND_AT_REST and self.settling <= SETTLING
        return in_time and self.load <= FORCE_LIMIT


def inject(fault: str, world: World, tree: Tree) -> None:
    kind, _, what = fault.partition(" ")
    if what in SENSORS:
        read = getattr(world.sim, SENSORS[what])
        last = cache(lambda: np.array(read()))
        setattr(world.sim, SENSORS[what], lambda: last() * (np.nan if kind == "NaN" else 1))
    for node in tree.root.iterate():
        if what == "policy" and isinstance(node, PolicySkill):
            for pilot in node._pilots.values():
                pilot.act = lambda: np.full((1, 7), np.nan, np.float32)
        if what == "raises" and isinstance(node, Skill):
            node.update = lambda: 1 / 0


def settle(world: World) -> tuple[float, float]:
    """The hand's true speed after half a second, and when a joint was last seen to move."""
    engine, ended, moved = world.sim.engine, world.time, world.time
    for period in range(round(SETTLING / world.cell.period) + 1):
        world.advance()
        if period == 9:
            jacobian = tool_kinematics(arm_model(world.scene.arm), engine.joints)[1][0]
            hand_speed = float(np.linalg.norm(jacobian[:3] @ engine.joint_speeds[0]))
        if not np.abs(engine.joint_speeds).max() <= JOINTS_AT_REST:
            moved = world.time
        elif period >= 9:
            break
    return hand_speed, moved - ended


def suffer(fault: str, seed: int, world: World, tree: Tree, results: SimpleQueue) -> None:
    """Breaks something, and lets the tree do its worst until it ends."""
    forces = world.sim.contacts[-1, 0, :OVERLAP].copy()
    forces[PEG_ON_TABLE] *= world.cell.holding
    when = world.time, type(tree.tip()).__name__, bool(forces.any())
    inject(fault, world, tree)
    with suppress(NodeError), tree:
        world.advance()
        while tree.tick_until_quiet() is Status.RUNNING:
            world.advance()
    hand_speed, settling = settle(world)
    results.put(Trial(seed, fault, *when, world.referee.peak_load, hand_speed, settling))


def episode(runner: Runner, seed: int) -> list[Trial]:
    """Each fault strikes a fork of the process, so the way there is simulated only once."""
    rng, results, trials = np.random.default_rng(seed), FORK.SimpleQueue(), []
    with closing(World(runner.scene, seed, runner.experiment.engine)) as world:
        tree = runner.plan.build(clock=lambda: world.time, context=Workplace(world.cell))
        while tree.tick_until_quiet() is Status.RUNNING:
            for fault in compress(FAULTS, rng.random(len(FAULTS)) < CHANCE):
                if fault == "NaN policy" and not isinstance(tree.tip(), PolicySkill):
                    continue
                copy = FORK.Process(target=suffer, args=(fault, seed, world, tree, results))
                copy.start()
                copy.join()
                if copy.exitcode:
                    raise RuntimeError(f"Seed {seed} crashed on {fault} at {world.time} s.")
                trials.append(results.get())
            world.advance()
    return trials


def worst_of(fault: str, trials: list[Trial]) -> list[object]:
    some = [one for one in trials if one.fault == fault]
    load, speed, settling = np.max([one[-3:] for one in some], axis=0)
    worst = f"{load:.1f} N", f"{1000 * speed:.1f} mm/s", f"{settling:.2f} s"
    return [fault, len(some), sum(not one.is_safe for one in some), *worst]


def report(trials: list[Trial]) -> None:
    faults = sorted({one.fault for one in trials}, key=FAULTS.index)
    print_table(
        ["Fault", "Trials", "Violations", "Peak load", "Hand after 0.5 s", "Joints still after"],
        (worst_of(fault, trials) for fault in faults),
    )
    skills = ", ".join(f"{name} {n}" for name, n in Counter(t.skill for t in trials).most_common())
    print(f"\nSeeds {trials[0].seed} to {trials[-1].seed}. During {skills}.")
    print(f"In contact: {sum(one.in_contact for one in trials)}.")
    for one in trials:
        if not one.is_safe:
            print("Violation:", one)


def main(
    faults: int = 1000,
    engine: Engine = "bullet",
    seed: int = PUBLISHED_SEED,
    workers: Workers = None,
) -> None:
    """Prints the worst trial of each kind of fault. Exits 1 on any violation."""
    work = partial(episode, Runner(Experiment("assemble", "paper", engine)))
    with closing(map_in_order(work, count(seed), workers)) as episodes:
        wanted = islice(chain.from_iterable(episodes), faults)
        trials = list(with_progress(wanted, faults, "Faults"))
    report(trials)
    raise typer.Exit(int(not all(one.is_safe for one in trials)))


if __name__ == "__main__":
    typer.run(main)
