"""Nodes that notice when a key is written."""

from typing import Annotated, Any, ClassVar

from py_trees.common import Status

from pegwright.trees.port import Mark
from pegwright.trees.runtime.blackboard import UNSET
from pegwright.trees.runtime.branch import Decorator
from pegwright.trees.runtime.node import FAILURE, RUNNING, SKIPPED, SUCCESS, Condition, Node


class _Watching(Node):
    entry: Annotated[Any, Mark.KEY_WITHOUT_BRACES]
    """The key to watch, with or without braces."""

    _writes_seen = 0

    def _was_written(self) -> bool:
        """Since the last time that this node asked."""
        entry = self.port_entries["entry"]
        seen, self._writes_seen = self._writes_seen, entry.writes
        return entry.value is not UNSET and entry.writes != seen


class WasEntryUpdated(Condition, _Watching):
    """Succeeds if a key has been written since this node last looked."""

    def update(self) -> Status:
        return SUCCESS if self._was_written() else FAILURE


class _Gate(Decorator, _Watching):
    _while_shut: ClassVar[Status]

    def update(self) -> Status:
        if self.child.status is RUNNING or self._was_written():
            return self.tick_child(self.child)
        return self._while_shut


class SkipUnlessUpdated(_Gate):
    """Runs its child if a key has been written since it last looked; otherwise is skipped."""

    _while_shut = SKIPPED


class WaitValueUpdate(_Gate):
    """Waits until a key has been written since it last looked, then runs its child."""

    _while_shut = RUNNING
