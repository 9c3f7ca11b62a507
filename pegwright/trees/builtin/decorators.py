"""Decorators that change or gate their child's result."""

from typing import ClassVar, Literal

from py_trees.common import Status

from pegwright.trees.runtime.branch import Decorator
from pegwright.trees.runtime.node import FAILURE, RUNNING, SKIPPED, SUCCESS
from pegwright.trees.script import Program

StatusName = Literal["SUCCESS", "FAILURE", "RUNNING", "SKIPPED"]
STATUSES = {"SUCCESS": SUCCESS, "FAILURE": FAILURE, "RUNNING": RUNNING, "SKIPPED": SKIPPED}


class _Translating(Decorator):
    translations: ClassVar[dict[Status, Status]] = {}

    def update(self) -> Status:
        status = self.tick_child(self.child)
        return self.translations.get(status, status)


class SubTree(_Translating):
    """Runs the tree named by `ID` on a blackboard of its own. Other attributes are its keys."""


class Inverter(_Translating):
    """Swaps success and failure."""

    translations: ClassVar = {SUCCESS: FAILURE, FAILURE: SUCCESS}


class ForceSuccess(_Translating):
    """Succeeds when its child finishes, even by failing."""

    translations: ClassVar = {FAILURE: SUCCESS}


class ForceFailure(_Translating):
    """Fails when its child finishes, even by succeeding."""

    translations: ClassVar = {SUCCESS: FAILURE}


class KeepRunningUntilFailure(_Translating):
    """Starts its child again on the tick after each success. Fails when the child does."""

    translations: ClassVar = {SUCCESS: RUNNING, SKIPPED: RUNNING}


class RunOnce(Decorator):
    """Runs its child to the end once in the tree's life."""

    then_skip: bool = True
    """Afterwards, be skipped; if false, repeat the child's result."""

    _result: Status | None = None

    def update(self) -> Status:
        if self._result is not None:
            return SKIPPED if self.then_skip else self._result
        status = self.tick_child(self.child)
        if status is SUCCESS or status is FAILURE:
            self._result = status
        return status


class Precondition(Decorator):
    """Starts its child only if a script is true."""

    if_: Program
    """The condition. It is not asked again while the child runs."""
    else_: StatusName = "FAILURE"
    """The result when the condition is false."""

    def update(self) -> Status:
        if self.child.status is RUNNING or self.if_.test(self.tree_blackboard):
            return self.tick_child(self.child)
        return STATUSES[self.else_]
