"""Episodes of sensor readings, each with the truth about its contacts."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from pegwright.cell.cell import Cell
from pegwright.cell.command import PERIOD
from pegwright.cell.parts import MM
from pegwright.cell.pose import Array, Pose
from pegwright.errors import InputError
from pegwright.perception.contact.senses import sense
from pegwright.perception.contact.states import STATES
from pegwright.sim.scene import Scene
from pegwright.sim.setup import draw_offsets
from pegwright.sim.simulation import Simulation
from pegwright.skills import NODES, Workplace
from pegwright.training.contact.labels import Witness, label
from pegwright.training.contact.probing import Probe
from pegwright.training.tasks.insert import InsertTask
from pegwright.trees import Plan, Status, prepare

_ONLY = np.arange(1)
_LONGEST_INSERTION = 35  # periods
_MISTAKEN_SHARE = 0.08  # of periods, so that the data holds what follows a wrong correction


@dataclass(frozen=True)
class Readings:
    """Of one episode, with a row for each control period."""

    senses: Array
    facts: Array


def is_probing(seed: int) -> bool:
    """Even seeds probe the hole, and odd ones insert the peg by the corrective motions."""
    return seed % 2 == 0


def training_seeds(first: int, probes: int, insertions: int) -> list[int]:
    even = first + first % 2
    return [*range(even, even + 2 * probes, 2), *range(even + 1, even + 2 * insertions, 2)]


def gather(scene: Scene, seed: int) -> Readings:
    """One episode on PyBullet, from just above the block."""
    with Simulation(scene, np.random.default_rng(seed)) as sim:
        cell, witness = Cell(sim.cells), Witness(sim)
        hole = _start(sim, is_probing(seed))
        senses: list[Array] = []
        facts: list[Array] = []
        motion = Probe(sim, cell).run() if is_probing(seed) else _insert(sim, cell, hole, facts)
        for _ in motion:
            sim.advance()
            if not cell.holding:
                break
            senses.append(sense(cell, hole))
            facts.append(witness.facts())
    if not facts:
        raise InputError(
            f"The peg slipped from the hand at the start of the episode with seed {seed}. "
            "Give a scene with a lighter part, or more `finger_friction`."
        )
    return Readings(np.array(senses), np.array(facts))


def _start(sim: Simulation, probing: bool) -> Pose:
    """Puts the peg in the hand, and returns where the hole is believed to be."""
    task, rng = InsertTask(sim, 1), sim.rng
    setup = task.draw(_ONLY)
    worst = np.array([[4 * MM], [0.017]]) * rng.choice([0.25, 0.25, 1.0])
    believed = Pose(setup.hole.vector + draw_offsets(worst[0], worst[1], rng))
    askew = task.around(_ONLY, 0.8 * MM, 0.8 * MM, 0, 0.015, 0.015, 0.015)
    above = setup.hole.raised(1.5 * MM) if probing else believed.raised(rng.uniform(2, 7) * MM)
    task.start_holding(_ONLY, setup, Pose(above.vector + askew * (not probing)))
    return believed[0]


@cache
def _corrections() -> Plan:
    return prepare(Path(__file__).with_name("inserting.yaml"), NODES, supplied=["hole", "contact"])


def _insert(sim: Simulation, cell: Cell, hole: Pose, facts: list[Array]) -> Iterator[None]:
    """A `Switch` over the corrections, fed the true state."""
    values = {"hole": hole, "contact": "free"}
    tree = _corrections().build(
        clock=lambda: len(facts) * PERIOD, context=Workplace(cell), values=values
    )
    with closing(tree):
        while len(facts) < _LONGEST_INSERTION and tree.tick_until_quiet() is Status.RUNNING:
            yield
            mistaken = sim.rng.random() < _MISTAKEN_SHARE
            state = sim.rng.integers(len(STATES)) if mistaken else label(facts[-1][None])[0]
            tree.blackboard["contact"] = STATES[state]
