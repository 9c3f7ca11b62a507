"""One skill in one simulated cell, run and interrupted by hand."""

import copy
import signal
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from pegwright.cell.pose import Array
from pegwright.sim.engine import HAND_ON_HOLE, HAND_ON_TABLE, PEG_ON_HOLE, PEG_ON_TABLE
from pegwright.sim.world import World
from pegwright.skills import Skill, Workplace
from pegwright.trees import Status
from pegwright.trees.runtime.blackboard import UNSET

_FORCES = [PEG_ON_HOLE, PEG_ON_TABLE, HAND_ON_HOLE, HAND_ON_TABLE]


class Stuck(BaseException):
    """A tick does not return. Not an Exception, which the skill itself might catch."""


@dataclass(frozen=True)
class Outcome:
    """How a run of a skill went."""

    status: str  # RUNNING if it was still going
    cause: str | None  # of a failure
    seconds: float
    outputs: dict[str, Any]  # the ports that have been written


@dataclass(frozen=True)
class Run:
    outcome: Outcome
    commands: Array  # a row for each tick
    loads: Array  # [N], at each tick


class Trial:
    """Two trials that are made alike and treated alike go exactly alike."""

    def __init__(
        self, cls: type[Skill], ports: Mapping[str, object], world: World, patience: float
    ) -> None:
        self._cls, self._ports, self._patience = cls, ports, patience
        self.world, self._workplace = world, Workplace(world.cell)
        self.skill = self._make_skill()
        # Whether the peg was in the hand, and the skill had not asked to let go, before its end.
        self.meant_to_hold = False

    def renew_skill(self) -> None:
        """A new node takes over what the old one had put on the blackboard, and nothing else."""
        entries = self.skill.port_entries
        self.skill.shutdown()
        self.skill = self._make_skill()
        self.skill.port_entries = entries

    def run(self, periods: int) -> Run:
        """Ticks until the skill ends or this many periods have passed. It does not halt it."""
        skill, world, commands, loads = self.skill, self.world, [], []
        for period in range(periods + 1):
            if period:
                world.advance()
            with _watchdog(self._patience):
                skill.tick_once()
            commands.append(self._command())
            loads.append(self.load)
            if skill.status is not Status.RUNNING:
                break
        closing = world.cell.batch.command.hand_width[0] < world.cell.hand_width
        self.meant_to_hold = world.cell.holding and bool(closing)
        entries = skill.port_entries.items()
        outputs = {name: entry.value for name, entry in entries if entry.value is not UNSET}
        cause = outputs.pop("cause", None)
        failed = skill.status is Status.FAILURE
        seconds = round(period * world.cell.period, 9)
        outcome = Outcome(skill.status.name, cause if failed else None, seconds, outputs)
        return Run(outcome, np.array(commands), np.array(loads))

    def halt(self) -> None:
        with _watchdog(self._patience):
            self.skill.stop(Status.INVALID)

    @property
    def load(self) -> float:
        """The true force [N] of the robot and the peg on the block and the table."""
        return float(self.world.sim.contacts[:, 0, _FORCES].mean(0).sum())

    def _command(self) -> list[float]:
        asked = self.world.cell.batch.command
        return [*asked.motion[0], asked.hand_width[0], asked.max_force[0], *asked.stiffness[0]]

    def _make_skill(self) -> Skill:
        skill = self._cls(name=self._cls.__name__)
        for name, value in self._ports.items():
            setattr(skill, skill.declared_ports[name].attribute, copy.deepcopy(value))
        skill.context, skill.clock = self._workplace, lambda: self.world.time
        skill.set_up_all()
        return skill


@contextmanager
def _watchdog(cpu_seconds: float) -> Iterator[None]:
    """Processor time, so that a busy machine fails nobody. Only Unix's main thread has signals."""
    if not hasattr(signal, "SIGVTALRM") or threading.current_thread() != threading.main_thread():
        yield
        return

    def give_up(*_: object) -> None:
        raise Stuck

    handler = signal.signal(signal.SIGVTALRM, give_up)
    # It repeats, because the halt that follows may be stuck too.
    signal.setitimer(signal.ITIMER_VIRTUAL, cpu_seconds, cpu_seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler)
