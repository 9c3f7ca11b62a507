"""The bases of the robot's leaves."""

from abc import abstractmethod
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar

from annotated_types import Gt

from pegwright.cell.cell import Cell
from pegwright.models import ModelShelf
from pegwright.skills.quantities import Seconds
from pegwright.skills.requirements import Method, Moment, Requirement, marker, requirements_of
from pegwright.trees import Action, Condition, Node, Out, Status

Steps = Generator[None, None, None]
Timeout = Annotated[Seconds, Gt(0)]
_OVER = object()


class Failed(Exception):
    """Ends a skill in FAILURE. The cause is a word or two for a `Switch`, such as "missed"."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause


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


class CellCondition(_AtWork, Condition):
    """A condition that can read `self.cell`."""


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
            self.cause = self.feedback_message = failure.cause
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
