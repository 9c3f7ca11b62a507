"""The bases of the robot's leaves."""

from abc import abstractmethod
from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Annotated, ClassVar

from annotated_types import Gt

from pegwright.cell.cell import Cell
from pegwright.models import ModelShelf
from pegwright.skills.quantities import Seconds
from pegwright.trees import Action, Condition, Node, Out, Status

Steps = Generator[None, None, None]
Timeout = Annotated[Seconds, Gt(0)]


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

    timeout: Timeout = 10.0
    """The skill fails if it takes longer."""
    cause: Out[str]
    """Why the skill failed. Success leaves it alone."""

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

    def update(self) -> Status:
        now = self.clock()
        if now == self._stepped:  # the tree was woken again within the period
            return Status.RUNNING
        self._stepped = now
        try:
            if now - self._began > self.timeout - 1e-9:
                raise Failed(self.cause_of_timeout())
            # A `run` without a yield is over as soon as it is called.
            self._steps = self._steps or self.run()
            next(self._steps or iter(()))
        except StopIteration:
            return Status.SUCCESS
        except Failed as failure:
            self.cause = self.feedback_message = failure.cause
            self.workplace.setbacks.append(Setback(self.name, failure.cause, now))
            return Status.FAILURE
        return Status.RUNNING

    def terminate(self, new_status: Status) -> None:
        try:
            if self._steps:
                self._steps.close()
        finally:
            if self.resource and not self.superseded:
                self.cell.stop()
