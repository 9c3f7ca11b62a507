"""Nodes that follow the tree's clock."""

from typing import Annotated, ClassVar

from annotated_types import Ge
from py_trees.common import Status

from pegwright.trees.runtime.branch import Decorator
from pegwright.trees.runtime.node import FAILURE, RUNNING, SUCCESS, Action, Node
from pegwright.units import Unit

_Milliseconds = Annotated[float, Unit("ms"), Ge(0)]
_ROUNDING = 1e-9  # s; a clock that adds up 0.05 s periods falls just short of round numbers


class _Timed(Node):
    def _start_timer(self, milliseconds: float) -> None:
        self._deadline = self.clock() + milliseconds / 1000 - _ROUNDING

    def _is_time_up(self) -> bool:
        return self.clock() >= self._deadline


class Timeout(Decorator, _Timed):
    """Halts its child and fails if the child is still running when the time is up."""

    msec: _Milliseconds
    """The time allowed; 0 means no limit."""

    def initialise(self) -> None:
        self._has_limit = self.msec > 0
        self._start_timer(self.msec)

    def update(self) -> Status:
        if self._has_limit and self.child.status is RUNNING and self._is_time_up():
            return FAILURE
        return self.tick_child(self.child)


class Delay(Decorator, _Timed):
    """Waits, then runs its child."""

    takes_time: ClassVar[bool] = True

    delay_msec: _Milliseconds
    """The wait."""

    def initialise(self) -> None:
        self._start_timer(self.delay_msec)

    def update(self) -> Status:
        return self.tick_child(self.child) if self._is_time_up() else RUNNING


class Sleep(Action, _Timed):
    """Waits, then succeeds."""

    msec: _Milliseconds
    """The wait."""

    def initialise(self) -> None:
        self._start_timer(self.msec)

    def update(self) -> Status:
        return SUCCESS if self._is_time_up() else RUNNING
