"""Decorators that run their child many times."""

from collections import deque
from typing import Annotated, Any, ClassVar

from annotated_types import Ge
from py_trees.common import Status

from pegwright.trees.builtin.decorators import STATUSES, StatusName
from pegwright.trees.port import Out
from pegwright.trees.runtime.branch import Decorator
from pegwright.trees.runtime.node import FAILURE, RUNNING, SUCCESS

_FOR_EVER = -1
_Count = Annotated[int, Ge(_FOR_EVER)]


class _Repeating(Decorator):
    def initialise(self) -> None:
        self._rounds = 0

    def _repeat(self, again_after: Status, most_rounds: int) -> Status:
        def is_due() -> bool:
            return self._rounds < most_rounds or most_rounds == _FOR_EVER

        while is_due():
            was_running = self.child.status is RUNNING
            status = self.tick_child(self.child)
            if status is not again_after:
                return status
            self._rounds += 1
            if is_due() and not was_running:
                # Handing control back lets a parent interrupt a loop of instant children.
                self.wake_up()
                return RUNNING
        return again_after


class Repeat(_Repeating):
    """Runs its child again after each success. Fails when the child does."""

    num_cycles: _Count
    """Successes needed; -1 means for ever."""

    def update(self) -> Status:
        return self._repeat(SUCCESS, self.num_cycles)


class RetryUntilSuccessful(_Repeating):
    """Runs its child again after each failure. Succeeds when the child does."""

    num_attempts: _Count
    """Attempts in all; -1 means for ever."""

    def update(self) -> Status:
        return self._repeat(FAILURE, self.num_attempts)


class _Loop(Decorator):
    takes_time: ClassVar[bool] = True

    queue: list[Any]
    """Items, separated by `;`. Text or a deque on the blackboard is used up; a list is not."""
    if_empty: StatusName = "SUCCESS"
    """The result when no item is left."""
    value: Out[Any]
    """The current item."""

    def initialise(self) -> None:
        self._items: deque[Any] | None = None

    def update(self) -> Status:
        if self.child.status is not RUNNING:
            items = self._remaining()
            if not items:
                return STATUSES[self.if_empty]
            self.value = self.declared_ports["value"].type.convert(items.popleft())
        return FAILURE if self.tick_child(self.child) is FAILURE else RUNNING

    def _remaining(self) -> deque[Any]:
        entry = self.port_entries.get("queue")
        if entry is not None:
            if isinstance(entry.value, str | int | float):
                entry.value = deque(self.queue)
            if isinstance(entry.value, deque):
                return entry.value
        if self._items is None:
            self._items = deque(self.queue)
        return self._items


class LoopInt(_Loop):
    """Runs its child once for each whole number in a queue. Fails when the child does."""

    queue: list[int]
    value: Out[int]


class LoopDouble(_Loop):
    """A `LoopInt` for real numbers."""

    queue: list[float]
    value: Out[float]


class LoopBool(_Loop):
    """A `LoopInt` for truth values."""

    queue: list[bool]
    value: Out[bool]


class LoopString(_Loop):
    """A `LoopInt` for text, which the port that reads it converts: `5 mm;10 mm` works."""

    queue: list[str]
