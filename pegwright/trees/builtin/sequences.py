"""Controls that go through their children in order.

Each also derives from its nearest py_trees class, so that py_trees' displays pick its symbol.
"""

from typing import ClassVar

from py_trees import composites
from py_trees.common import Status

from pegwright.trees.runtime.branch import Control, clear_statuses
from pegwright.trees.runtime.node import FAILURE, RUNNING, SKIPPED, SUCCESS, Node


class _InOrder(Control):
    carries_on_after: ClassVar[Status]
    pauses_between_children: ClassVar[bool] = False
    memory = True
    _next = 0

    # Most nodes of most trees sit under one of these, so they skip a branch's two sweeps over its
    # children: none is running once this has finished, and `_stop_at` clears old results.
    _bt_begin = Node._bt_begin
    _bt_finish = Node._bt_finish

    def initialise(self) -> None:
        self._next = 0
        self._result = SKIPPED

    def update(self) -> Status:
        carry_on, pauses = self.carries_on_after, self.pauses_between_children
        children, drivers = self.children, self._bt_drivers
        for index in range(self._next, len(children)):
            child = children[index]
            must_pause = pauses and child.status is not RUNNING and child is not children[-1]
            # This is `tick_child`, without the cost of the call.
            status = (drivers.get(child) or self._bt_driver_of(child))._bt_step()
            if status is carry_on:
                self._result = carry_on
                if must_pause:
                    self.wake_up()
                    self._next = index + 1
                    return self._stop_at(index, RUNNING)
            elif status is not SKIPPED:
                self._next = index
                return self._stop_at(index, status)
        self._next = 0
        return self._result

    def _stop_at(self, index: int, status: Status) -> Status:
        if self.status is SUCCESS or self.status is FAILURE:
            clear_statuses(self.children[index + 1 :])
        return status


class Sequence(_InOrder, composites.Sequence):
    """Runs its children in order. Fails when one fails; succeeds when all have."""

    carries_on_after = SUCCESS


class AsyncSequence(Sequence):
    """A `Sequence` that can be interrupted between two children that finish at once."""

    pauses_between_children = True


class SequenceWithMemory(AsyncSequence):
    """A `Sequence` that, after a failure or a halt, resumes at the child where it stopped."""

    def initialise(self) -> None:
        self._result = SUCCESS if self._next else SKIPPED


class Fallback(_InOrder, composites.Selector):
    """Tries its children in order. Succeeds when one succeeds; fails when all have."""

    carries_on_after = FAILURE


class AsyncFallback(Fallback):
    """A `Fallback` that can be interrupted between two children that finish at once."""

    pauses_between_children = True


class _Reactive(Control):
    carries_on_after: ClassVar[Status]
    memory = False

    def update(self) -> Status:
        result = SKIPPED
        for child in self.children:
            status = self.tick_child(child)
            if status is self.carries_on_after:
                result = status
            elif status is not SKIPPED:
                self.halt_children(but=child)
                return status
        return result


class ReactiveSequence(_Reactive, composites.Sequence):
    """A `Sequence` that starts from its first child on every tick, and halts an overtaken one."""

    carries_on_after = SUCCESS


class ReactiveFallback(_Reactive, composites.Selector):
    """A `Fallback` that starts from its first child on every tick, and halts an overtaken one."""

    carries_on_after = FAILURE


class TryCatch(Control):
    """Runs all children but the last as a `Sequence`. If one fails, runs the last, and fails."""

    child_counts = (2, None)

    catch_on_halt: bool = False
    """Whether a halt gives the last child one tick."""

    def initialise(self) -> None:
        self._next = 0
        self._result = SKIPPED
        self._is_trying = True

    def update(self) -> Status:
        while self._is_trying:
            status = self.tick_child(self.children[self._next])
            if status is RUNNING:
                return status
            if status is not SKIPPED:
                self._result = status
            self._next += 1
            self._is_trying = status is not FAILURE and self._next < len(self.children) - 1
        if self._result is FAILURE and self.tick_child(self.children[-1]) is RUNNING:
            return RUNNING
        return self._result

    def terminate(self, new_status: Status) -> None:
        if self._is_trying and self.catch_on_halt:
            try:
                self.tick_child(self.children[-1])
            finally:
                self.halt_child(self.children[-1])
