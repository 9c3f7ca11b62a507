"""Controls that tick all their children on each tick."""

from collections.abc import Mapping

from py_trees import composites
from py_trees.behaviour import Behaviour
from py_trees.common import Status

from pegwright.trees.runtime.branch import Control
from pegwright.trees.runtime.node import FAILURE, RUNNING, SKIPPED, SUCCESS


def _threshold(port: str, written: int, child_count: int) -> int:
    """A negative count is from the end: -1 means all the children."""
    if written > child_count:
        raise ValueError(
            f"{port} is {written}, but there are only {child_count} children. Write -1 for all."
        )
    return written if written >= 0 else max(child_count + written + 1, 0)


class _Together(Control, composites.Parallel):
    @classmethod
    def check_children(cls, count: int, literals: Mapping[str, object]) -> None:
        for port, written in literals.items():
            if isinstance(written, int):
                _threshold(port, written, count)

    def initialise(self) -> None:
        self._finished: set[Behaviour] = set()
        self._failures = 0

    def _is_skipped_on_tick(self, child: Behaviour) -> bool:
        """Ticks `child` unless it has finished, and keeps the tally."""
        if child in self._finished:
            return False
        status = self.tick_child(child)
        if status is SUCCESS or status is FAILURE:
            self._finished.add(child)
            self._failures += status is FAILURE
        return status is SKIPPED


class Parallel(_Together):
    """Runs its children side by side until enough succeed or fail, then halts the rest."""

    success_count: int = -1
    """Successes needed to succeed; -1 means all."""
    failure_count: int = 1
    """Failures needed to fail; -1 means all."""

    def update(self) -> Status:
        count = len(self.children)
        skips_count_as_successes = self.success_count < 0
        needed = _threshold("success_count", self.success_count, count)
        fatal = _threshold("failure_count", self.failure_count, count)
        skipped = 0
        for child in self.children:
            skipped += self._is_skipped_on_tick(child)
            successes = len(self._finished) - self._failures
            if successes + skipped * skips_count_as_successes >= needed:
                return SUCCESS
            if self._failures == fatal or count - self._failures < needed:
                return FAILURE
        return SKIPPED if skipped == count else RUNNING


class ParallelAll(_Together):
    """Runs its children side by side until every one has finished."""

    max_failures: int = 1
    """Fails if this many children failed; -1 means all."""

    def update(self) -> Status:
        count = len(self.children)
        fatal = _threshold("max_failures", self.max_failures, count)
        skipped = sum(map(self._is_skipped_on_tick, self.children))
        if skipped == count:
            return SKIPPED
        if skipped + len(self._finished) < count:
            return RUNNING
        return FAILURE if self._failures >= fatal else SUCCESS
