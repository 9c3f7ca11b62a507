"""Leaves that finish in the tick in which they start."""

import contextlib
from typing import Annotated, Any, ClassVar

from annotated_types import MinLen
from py_trees.common import Status

from pegwright.trees.runtime.node import FAILURE, SUCCESS, Action, Condition
from pegwright.trees.script import Program, values

_KeyName = Annotated[str, MinLen(1)]


class _Instant(Action):
    takes_time: ClassVar[bool] = False


class AlwaysSuccess(_Instant):
    """Succeeds."""

    def update(self) -> Status:
        return SUCCESS


class AlwaysFailure(_Instant):
    """Fails."""

    def update(self) -> Status:
        return FAILURE


class Script(_Instant):
    """Runs a script, and succeeds."""

    code: Program
    """Statements, separated by `;`."""

    def update(self) -> Status:
        self.code.run(self.tree_blackboard)
        return SUCCESS


class ScriptCondition(Condition):
    """Succeeds if a script is true."""

    code: Program
    """The condition."""

    def update(self) -> Status:
        return SUCCESS if self.code.test(self.tree_blackboard) else FAILURE


class SetBlackboard(_Instant):
    """Writes a value to the blackboard, and succeeds."""

    value: Any
    """Text, or a key to copy."""
    output_key: _KeyName
    """The key to write, without braces."""

    def update(self) -> Status:
        entry, value = self.tree_blackboard.entry(self.output_key), self.value
        with contextlib.suppress(ValueError):  # text that is no number replaces a number
            value = values.keeping_type(entry.value, value)
        entry.write(value)
        return SUCCESS


class UnsetBlackboard(_Instant):
    """Removes a key from the blackboard, and succeeds."""

    key: _KeyName
    """The key to remove, without braces."""

    def update(self) -> Status:
        self.tree_blackboard.unset(self.key)
        return SUCCESS
