"""The three rules, and the runs that test them."""

import inspect
import math
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import numpy as np

from pegwright.cell.command import PERIOD, Command
from pegwright.cell.panda import GRAVITY
from pegwright.cell.pose import Pose
from pegwright.errors import InputError, quoted, suggest
from pegwright.runs.contract.starts import Start, start_world
from pegwright.runs.contract.trial import Outcome, Run, Stuck, Trial
from pegwright.sim.engine import EngineName
from pegwright.sim.referee import FORCE_LIMIT
from pegwright.sim.scene import Scene
from pegwright.sim.scene_file import load_scene
from pegwright.sim.world import World
from pegwright.skills import Skill
from pegwright.trees import NodeError
from pegwright.trees.catalogue import Catalogue

_HALTS, _TIMES_OUT, _RESTARTS = "halt safely", "time out", "restart clean"
_SETTLING_PERIODS = 10
_AT_REST = 0.02  # m/s
_SPARE_FORCE = 3.0  # N, beyond the peg's weight: friction keeps a little of a push
_SAME = 1e-9


class ContractError(AssertionError):
    """A skill breaks a rule. `rule` is "halt safely", "time out" or "restart clean"."""

    def __init__(self, skill: type, rule: str, evidence: str) -> None:
        super().__init__(f"{skill.__name__} does not {rule}: {evidence}")
        self.rule = rule


def check_skill(
    skill: type[Skill],
    ports: Mapping[str, object] | None = None,
    *,
    start: Start = "home",
    seconds: float = 5.0,
    scene: str | Path | Scene = "paper",
    seed: int = 0,
    engine: EngineName = "bullet",
    patience: float = 20.0,
) -> Outcome:
    """Raises ContractError unless the skill halts safely, times out and restarts clean.

    Returns how the skill went when it was left alone, which need not be a success.

    Args:
        ports: Inputs, as values or as a tree file's text. A required `Pose` that is called `hole`
            or `peg` is the part's true pose, unless it is given.
        start: "home", as in an episode; "above_block", with closed fingers; or "holding" the peg
            just above the bores.
        seconds: The most simulated time for any one run.
        patience: The most processor time [s] for one tick.
    """
    if not (inspect.isclass(skill) and issubclass(skill, Skill)):
        raise InputError(f"{quoted(skill)} is not a subclass of Skill. Give the class itself.")
    Catalogue.of([skill])  # refuses one without `run`
    if start not in get_args(Start):
        raise InputError(f"There is no start {quoted(start)}. Starts: {', '.join(get_args(Start))}")
    if not (2 * PERIOD <= seconds <= 3600 and 0 < patience <= 3600):
        raise InputError(f"seconds must be {2 * PERIOD} to 3600, and patience above 0, up to 3600.")
    periods = round(seconds / PERIOD)
    given = _converted(skill, ports or {})
    checker = _Checker(skill, given, start, load_scene(scene), seed, engine, periods, patience)
    try:
        return checker.check()
    except Stuck as stuck:
        evidence = f"one tick took over {patience:g} s. Does every loop in run() have a yield?"
        raise ContractError(skill, _TIMES_OUT, evidence) from stuck


def _converted(skill: type[Skill], ports: Mapping[str, object]) -> dict[str, object]:
    inputs = {name: port for name, port in skill.declared_ports.items() if port.is_input}
    converted = {}
    for name, value in ports.items():
        if name not in inputs:
            raise InputError(f"{skill.__name__} has no input '{name}'.{suggest(name, inputs)}")
        try:
            converted[name] = inputs[name].type.convert(value)
        except ValueError as error:
            raise InputError(f"{skill.__name__}, port '{name}': {error}") from None
    return converted


@dataclass(frozen=True)
class _Ending:
    """A way for a first run to end: by itself, by a halt after `periods`, or by `timeout`."""

    periods: int
    timeout: float | None = None


@dataclass
class _Checker:
    skill: type[Skill]
    ports: dict[str, object]
    start: Start
    scene: Scene
    seed: int
    engine: EngineName
    periods: int
    patience: float

    def check(self) -> Outcome:
        alone = self._compare(_Ending(self.periods))
        outcome, length = alone.outcome, len(alone.commands) - 1
        if length == 0 and outcome.status == "FAILURE":
            raise InputError(
                f"{self.skill.__name__} fails at once ({outcome.cause}), so nothing can be "
                "checked. Give it another `start`, or other ports."
            )
        if length > 0:
            # The halt is hardest where the push is, or else in full flight.
            pushing = alone.loads[:-1].max() > self._resting_load
            worst = int(alone.loads[:-1].argmax()) if pushing else length // 2
            for periods in sorted({0, worst}):
                self._compare(_Ending(periods))
        if length > 1:
            self._compare(_Ending(length, timeout=length // 2 * PERIOD))
        return outcome

    @property
    def _resting_load(self) -> float:
        heaviest = self.scene.part.mass_kg * (1 + self.scene.randomise.mass_share)
        return heaviest * GRAVITY + _SPARE_FORCE

    def _compare(self, ending: _Ending) -> Run:
        """In two like cells, a run ends. Then one runs the used node, and the other a new one."""
        with self._trial() as used, self._trial() as new:
            first, how = self._end_first_run(used, ending)
            if found := _difference(first, self._end_first_run(new, ending)[0]):
                advice = "Keep no state in the class or the module, and give chance a seed."
                evidence = f"two new nodes in the same cell differ: {found}. {advice}"
                raise ContractError(self.skill, _RESTARTS, evidence)
            new.renew_skill()
            expected = new.run(self.periods)
            with self._blaming(_RESTARTS, f"run again after {how}"):
                again = used.run(self.periods)
            if found := _difference(again, expected):
                advice = "Keep its state in run()'s own variables, or reset it there."
                evidence = f"run again after {how}, it differs from a new node: {found}. {advice}"
                raise ContractError(self.skill, _RESTARTS, evidence)
            for trial in (used, new):
                with self._blaming(_HALTS, "halted in its second run"):
                    trial.halt()
        return first

    def _end_first_run(self, trial: Trial, ending: _Ending) -> tuple[Run, str]:
        usual = trial.skill.timeout
        timeout = trial.skill.timeout = ending.timeout or usual
        allowed = math.ceil(timeout / PERIOD - 1e-6)
        run = trial.run(min(ending.periods, allowed))
        trial.skill.timeout = usual
        status, seconds = run.outcome.status, run.outcome.seconds
        how = f"{'a halt' if status == 'RUNNING' else status} at {seconds:g} s"
        if status == "RUNNING" and ending.periods >= allowed:
            evidence = f"it still runs after its timeout of {timeout:g} s."
            raise ContractError(self.skill, _TIMES_OUT, evidence)
        if status == "FAILURE" and ending.timeout and not run.outcome.cause:
            evidence = f"its timeout of {timeout:g} s ends it with no cause."
            raise ContractError(self.skill, _TIMES_OUT, evidence)
        with self._blaming(_HALTS, f"in {how}"):
            trial.halt()
        if danger := self._danger(trial):
            raise ContractError(self.skill, _HALTS, f"after {how}, {danger}.")
        return run, how

    def _danger(self, trial: Trial) -> str | None:
        """Lets the arm settle, and says what is wrong with how the skill has left it."""
        world, cell = trial.world, trial.world.cell
        left, usual = cell.batch.command, Command(1)
        if left.motion.any():
            return "a motion is still commanded"
        if (left.max_force != usual.max_force).any() or (left.stiffness != usual.stiffness).any():
            return "its force limit or stiffness stays in place"
        for _ in range(_SETTLING_PERIODS):
            world.advance()
        if not world.referee.safe:
            return f"the force has reached {world.referee.peak_load:.0f} N, over {FORCE_LIMIT:g}"
        if cell.tool_speed > _AT_REST:
            return f"the tool still moves at {cell.tool_speed:.2f} m/s"
        if trial.load > self._resting_load:
            return f"the arm still pushes with {trial.load:.0f} N"
        if trial.meant_to_hold and not cell.holding:
            return "the hand has let go of the peg"
        return None

    @contextmanager
    def _trial(self) -> Iterator[Trial]:
        with closing(start_world(self.start, self.scene, self.seed, self.engine)) as world:
            trial = Trial(self.skill, self._all_ports(world), world, self.patience)
            try:
                yield trial
            finally:
                trial.skill.shutdown()

    def _all_ports(self, world: World) -> dict[str, object]:
        truth = {"hole": world.sim.hole[0], "peg": world.sim.peg[0]}
        ports = dict(self.ports)
        for name, port in self.skill.declared_ports.items():
            if port.is_required and name not in ports:
                if name not in truth or port.type.base is not Pose:
                    raise InputError(
                        f"{self.skill.__name__} needs its port '{name}' ({port.type.name}). "
                        f"Give ports={{'{name}': ...}}."
                    )
                ports[name] = Pose(truth[name].vector.copy())
        return ports

    @contextmanager
    def _blaming(self, rule: str, when: str) -> Iterator[None]:
        try:
            yield
        except NodeError as error:
            raise ContractError(self.skill, rule, f"{when}, {error}") from error


def _difference(one: Run, other: Run) -> str | None:
    for period, (mine, theirs) in enumerate(zip(one.commands, other.commands, strict=False)):
        if not np.allclose(mine, theirs, rtol=0, atol=_SAME, equal_nan=True):
            return f"its command at {period * PERIOD:g} s is another"
    endings = [_told(run.outcome) for run in (one, other)]
    if endings[0] != endings[1]:
        return " against ".join(endings)
    for name in sorted(one.outcome.outputs.keys() | other.outcome.outputs.keys()):
        values = [_comparable(run.outcome.outputs.get(name)) for run in (one, other)]
        if values[0] != values[1]:
            return f"its output '{name}' is {values[0]} against {values[1]}"
    return None


def _told(outcome: Outcome) -> str:
    cause = f" ({outcome.cause})" if outcome.cause else ""
    return f"{outcome.status}{cause} at {outcome.seconds:g} s"


def _comparable(value: object) -> str:
    """As text, since an array has no plain `==`. A default `repr` tells only of an address."""
    if isinstance(value, Pose):
        return repr(value.vector.tolist())
    return type(value).__name__ if " at 0x" in repr(value) else repr(value)
