"""Warns of trees that load, but whose long-running nodes would get in each other's way."""

import functools
from collections.abc import Iterable

from py_trees.common import Status

from pegwright.trees.checks.blueprint import Blueprint, Definition
from pegwright.trees.mistakes import Report
from pegwright.trees.runtime.guards import PRECONDITIONS
from pegwright.trees.runtime.node import FAILURE, SUCCESS

_REACTIVE = {"ReactiveSequence": SUCCESS, "ReactiveFallback": FAILURE}
_PARALLEL = ("Parallel", "ParallelAll")
_TRANSPARENT = ("SubTree", "Timeout", "Repeat", "RetryUntilSuccessful")
_OPPOSITE = {SUCCESS: FAILURE, FAILURE: SUCCESS}


class TimingChecker:
    def __init__(self, report: Report) -> None:
        self._report = report
        # A subtree may be called from many places; each question is answered once.
        self._slow_node = functools.cache(self._find_slow_node)
        self._users = functools.cache(self._find_users)
        self._is_quick = functools.cache(self._can_be_quick)

    def check(self, trees: Iterable[Definition]) -> None:
        for node in (node for tree in trees for node in tree.nodes):
            if node.type.tag in _REACTIVE:
                self._check_restarts(node)
            elif node.type.tag in _PARALLEL:
                self._check_sharing(node)

    def _check_restarts(self, node: Blueprint) -> None:
        """A child that always takes time is restarted on every tick of a later one."""
        restarted = None
        for child in node.children:
            slow = self._slow_node(child)
            if slow and restarted:
                self._warn(
                    node,
                    f"{node.type.tag} starts {_named(restarted)} again on every tick, which halts "
                    f"{_named(slow)}: they would restart each other for ever. Put a condition "
                    f"before the first, or use {node.type.tag.removeprefix('Reactive')}.",
                )
                return
            if slow and not self._is_quick(child, _REACTIVE[node.type.tag]):
                restarted = slow

    def _check_sharing(self, node: Blueprint) -> None:
        taken: dict[str, Blueprint] = {}
        for child in node.children:
            users = self._users(child)
            for resource in sorted(users.keys() & taken.keys()):
                self._warn(
                    node,
                    f"{node.type.tag} lets {_named(taken[resource])} and {_named(users[resource])} "
                    f"command the {resource} at once. Put them in a Sequence.",
                )
            taken = users | taken

    def _find_slow_node(self, node: Blueprint) -> Blueprint | None:
        cls = node.type.node_class
        if cls is not None and cls.takes_time:
            return node
        return next(filter(None, map(self._slow_node, node.below)), None)

    def _find_users(self, node: Blueprint) -> dict[str, Blueprint]:
        """For each resource, the first node here that commands it."""
        cls = node.type.node_class
        users = {cls.resource: node} if cls is not None and cls.resource else {}
        for child in node.below:
            users = self._users(child) | users
        return users

    def _can_be_quick(self, node: Blueprint, result: Status) -> bool:
        """Whether the node, when started, might give `result` in that same tick."""
        cls, tag, below = node.type.node_class, node.type.tag, node.below
        if cls is None or any(guard in node.guards for guard in PRECONDITIONS):
            return True
        if cls.takes_time or not below:
            return not cls.takes_time
        carries_on_after = getattr(cls, "carries_on_after", None)
        if carries_on_after is result:
            return all(self._is_quick(child, result) for child in below)
        if carries_on_after is not None or tag in _TRANSPARENT:
            return self._is_quick(below[0], result)
        if tag == "Inverter":
            return self._is_quick(below[0], _OPPOSITE[result])
        if tag in ("ForceSuccess", "ForceFailure"):
            return any(self._is_quick(below[0], either) for either in _OPPOSITE)
        return True

    def _warn(self, node: Blueprint, message: str) -> None:
        self._report.warn(node.element.file, node.element.line, message)


def _named(node: Blueprint) -> str:
    return f"{node.name} (line {node.element.line})"
