"""The bases of the robot's leaves."""

from abc import abstractmethod
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar

import numpy as np
from annotated_types import Gt

from pegwright.cell.cell import Cell
from pegwright.cell.pose import Pose
from pegwright.models import ModelShelf
from pegwright.skills.quantities import Seconds
from pegwright.skills.requirements import Method, Moment, Requirement, marker, requirements_of
from pegwright.trees import Action, Condition, Node, Out, Status
from pegwright.trees.runtime.blackboard import UNSET

Steps = Generator[None, None, None]
Timeout = Annotated[Seconds, Gt(0)]
_OVER = object()
_ABSURD = 1e6  # m or rad


class Failed(Exception):
    """Ends a skill in FAILURE. The cause is a word or two for a `Switch`, such as "missed"."""

    def __init__(self, cause: str, detail: str = "") -> None:
        super().__init__(f"{cause}: {detail}" if detail else cause)
        self.cause = str(cause)


@dataclass(frozen=True)
class Setback:
    """A skill's failure, from which the tree may yet recover."""

    node: str
    cause: str
    time_s: float


@dataclass
class Workplace:
    """The `context` of a tree of skills."""

    cell: Cell
    models: ModelShelf = field(default_factory=ModelShelf)
    setbacks: list[Setback] = field(default_factory=list)


def _is_one_pose(pose: Pose) -> bool:
    return np.shape(pose.vector) == (6,) and bool((np.abs(pose.vector) < _ABSURD).all())


class _AtWork(Node):
    @property
    def workplace(self) -> Workplace:
        if not isinstance(self.context, Workplace):
            raise TypeError(
                "it has no cell. Use run_episode, or give load() a Workplace as context"
            )
        return self.context

    @property
    def cell(self) -> Cell:
        return self.workplace.cell

    def _check_inputs(self) -> None:
        """Raises `Failed` for a value on the blackboard that would have been refused at load."""
        for name, entry in self.port_entries.items():
            port = self.declared_ports[name]
            if not port.is_input or entry.value is UNSET:
                continue
            try:
                value = port.type.convert(entry.value)
            except ValueError as error:
                raise Failed(f"invalid {name}", str(error)) from None
            if port.type.base is Pose and value is not None and not _is_one_pose(value):
                raise Failed(f"invalid {name}", f"{value} is not one pose in metres and radians.")


class CellCondition(_AtWork, Condition):
    """A condition that can read `self.cell`."""


class CheckedCondition(CellCondition):
    """A condition that fails, and says why, if the blackboard gives it a bad value."""

    @abstractmethod
    def holds(self) -> bool: ...

    def update(self) -> Status:
        self.feedback_message = ""
        try:
            self._check_inputs()
        except Failed as failure:
            self.feedback_message = str(failure)
            return Status.FAILURE
        return Status.SUCCESS if self.holds() else Status.FAILURE


class Skill(_AtWork, Action):
    """A leaf that moves the robot. However it ends, the arm is left at rest and not pushing."""

    resource: ClassVar[str | None] = "arm"
    _requirements: ClassVar[tuple[Requirement, ...]] = ()

    timeout: Timeout = 10.0
    """The skill fails if it takes longer."""
    cause: Out[str]
    """Why the skill failed. Success leaves it alone."""

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        cls._requirements = requirements_of(cls)
        cls.help_notes = tuple(map(str, cls._requirements))

    @staticmethod
    def before(cause: str) -> Callable[[Method], Method]:
        """Marks a method that must be true for the skill to start, or it fails with `cause`."""
        return marker("before", cause)

    @staticmethod
    def during(cause: str) -> Callable[[Method], Method]:
        """Marks a method that must be true ahead of every step of `run`, the first included."""
        return marker("during", cause)

    @staticmethod
    def after(cause: str) -> Callable[[Method], Method]:
        """Marks a method that must be true when `run` returns, for the skill to succeed."""
        return marker("after", cause)

    @abstractmethod
    def run(self) -> Steps:
        """Yield to let one control period pass. Return to succeed, or raise `Failed`."""

    def cause_of_timeout(self) -> str:
        return "timed out"

    def initialise(self) -> None:
        self._steps: Steps | None = None
        self._began, self._stepped = self.clock(), -1.0
        self.feedback_message = ""
        if self.resource:
            self.cell.stop()  # whatever a skill that this one interrupts had asked for
            self.cell.batch.command.parked = False

    def update(self) -> Status:
        now = self.clock()
        if now == self._stepped:  # the tree was woken again within the period
            return Status.RUNNING
        self._stepped = now
        try:
            if self.cell.batch.fault:
                raise Failed(self.cell.batch.fault)
            self._check_inputs()
            if self._steps is None:
                self._require("before")
            self._require("during")
            if now - self._began > self.timeout - 1e-9:
                raise Failed(self.cause_of_timeout())
            # A `run` without a yield is over as soon as it is called.
            self._steps = self._steps or self.run()
            if next(self._steps or iter(()), _OVER) is not _OVER:
                return Status.RUNNING
            self._require("after")
        except Failed as failure:
            self.cause, self.feedback_message = failure.cause, str(failure)
            self.workplace.setbacks.append(Setback(self.name, failure.cause, now))
            return Status.FAILURE
        except BaseException:
            self._park()
            raise
        return Status.SUCCESS

    def terminate(self, new_status: Status) -> None:
        try:
            if self._steps:
                self._steps.close()
        finally:
            if self.resource and not self.superseded:
                self.cell.stop()

    def shutdown(self) -> None:
        self._park()

    def _park(self) -> None:
        if self.resource and isinstance(self.context, Workplace):
            self.cell.park()

    def _require(self, moment: Moment) -> None:
        for requirement in self._requirements:
            if requirement.moment == moment and not requirement.is_met(self):
                raise Failed(requirement.cause)
