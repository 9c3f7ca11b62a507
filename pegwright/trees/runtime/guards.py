"""Pre- and post-conditions: the scripts in attributes such as `_skipIf` and `_onSuccess`."""

from collections.abc import Mapping

from py_trees.common import Status

from pegwright.trees.runtime.blackboard import Blackboard
from pegwright.trees.script import Program

GUARDS = {
    "_failureIf": "Before starting: if true, fail without running.",
    "_successIf": "Before starting: if true, succeed without running.",
    "_skipIf": "Before starting: if true, skip the node.",
    "_while": "Before every tick: if false, halt and skip the node.",
    "_onSuccess": "Runs when the node succeeds.",
    "_onFailure": "Runs when the node fails.",
    "_post": "Runs when the node succeeds or fails, after the two above.",
    "_onHalted": "Runs when the node is halted.",
}
PRECONDITIONS = ("_failureIf", "_successIf", "_skipIf", "_while")

_VERDICTS = {"_failureIf": Status.FAILURE, "_successIf": Status.SUCCESS, "_skipIf": Status.INVALID}
_AFTERWARDS = {Status.SUCCESS: ("_onSuccess", "_post"), Status.FAILURE: ("_onFailure", "_post")}


class Guards:
    """The conditions of one node."""

    def __init__(self, programs: Mapping[str, Program], blackboard: Blackboard) -> None:
        self._programs = programs
        self._blackboard = blackboard
        self._decided_by: str | None = None

    def verdict(self, is_running: bool) -> Status | None:
        """The status to report instead of ticking the node, if any."""
        if not is_running:
            for attribute, status in _VERDICTS.items():
                if attribute in self._programs and self._programs[attribute].test(self._blackboard):
                    self._decided_by = attribute
                    return status
        if "_while" in self._programs and not self._programs["_while"].test(self._blackboard):
            self._decided_by = "_while"
            return Status.INVALID
        return None

    def take_decision(self) -> tuple[str, Program] | None:
        """The precondition that has answered in the node's place since the last call, if any."""
        attribute, self._decided_by = self._decided_by, None
        return (attribute, self._programs[attribute]) if attribute else None

    def after_tick(self, status: Status) -> None:
        for attribute in _AFTERWARDS.get(status, ()):
            self._run(attribute)

    def after_halt(self) -> None:
        self._run("_onHalted")

    def _run(self, attribute: str) -> None:
        if attribute in self._programs:
            self._programs[attribute].run(self._blackboard)
