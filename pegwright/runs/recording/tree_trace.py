"""Turns a tree's ticks into messages: nodes' changes and blackboard writes."""

import enum
import math
from collections import deque
from collections.abc import Callable, Iterator, Mapping

import numpy as np
from py_trees.behaviour import Behaviour
from py_trees.visitors import VisitorBase

from pegwright.cell.pose import Pose
from pegwright.runs.recording.messages import NodeChange, NodeInfo, NodeStatus, Sink, Write
from pegwright.trees import Blackboard, Status, Tree
from pegwright.trees.runtime.blackboard import UNSET, Entry
from pegwright.trees.runtime.reasons import driver_of, reason

_STATUSES: dict[Status, NodeStatus] = {
    Status.RUNNING: "RUNNING",
    Status.SUCCESS: "SUCCESS",
    Status.FAILURE: "FAILURE",
    Status.INVALID: "SKIPPED",
}
_MOST_ITEMS, _DEEPEST = 64, 4  # of a value: a picture on the blackboard must not swamp the file

_Scopes = tuple[tuple[str, Blackboard], ...]


class TreeTrace(VisitorBase):
    """A result that a node repeats tick after tick is one change."""

    def __init__(self, tree: Tree, clock: Callable[[], float], sink: Sink) -> None:
        super().__init__(full=False)
        self._tree, self._clock, self._sink = tree, clock, sink
        self._scopes = dict(_with_scopes(tree.root, (("", tree.blackboard),)))
        self._numbers = {node: number for number, node in enumerate(self._scopes)}
        self._results: dict[Behaviour, tuple[Status, str]] = {}
        self._ticked_at: dict[Behaviour, int] = {}
        self._running: dict[Behaviour, None] = {}
        self._writes: dict[Entry, int] = {}

    def nodes(self, file_names: Mapping[str, str]) -> Iterator[NodeInfo]:
        for node in self._numbers:
            driver = driver_of(node)
            file, line, tag = (driver and driver.written_at) or ("", 0, type(node).__name__)
            parent = self._numbers[node.parent] if node.parent else None
            yield NodeInfo(
                name=node.name, tag=tag, parent=parent, file=file_names.get(file, ""), line=line
            )

    def initialise(self) -> None:
        self._note_writes(self._scopes[self._tree.root], None)

    def run(self, behaviour: Behaviour) -> None:
        if behaviour not in self._numbers:  # it was added while the tree ran
            return
        self._note_writes(self._scopes[behaviour], self._numbers[behaviour])
        result, tick = (behaviour.status, reason(behaviour)), self._tree.count
        repeated = self._results.get(behaviour) == result and self._ticked_at[behaviour] >= tick - 1
        self._results[behaviour], self._ticked_at[behaviour] = result, tick
        if not repeated:
            self._note_change(behaviour, _STATUSES[behaviour.status], result[1])

    def finalise(self) -> None:
        """A halted node is not ticked, so no visit tells of it."""
        for node in [node for node in self._running if node.status is not Status.RUNNING]:
            del self._results[node]
            self._note_change(node, "HALTED", "")
            self._note_writes(self._scopes[node], self._numbers[node])

    def _note_change(self, node: Behaviour, status: NodeStatus, why: str) -> None:
        if status == "RUNNING":
            self._running[node] = None
        else:
            self._running.pop(node, None)
        self._sink(NodeChange(t=self._clock(), node=self._numbers[node], status=status, why=why))

    def _note_writes(self, scopes: _Scopes, node: int | None) -> None:
        for prefix, blackboard in scopes:
            for entry in blackboard.own_entries():
                writes = 0 if entry.value is UNSET else entry.writes
                if writes != self._writes.get(entry, 0):
                    self._writes[entry] = writes
                    value = _plain(entry.value) if writes else None
                    self._sink(
                        Write(t=self._clock(), key=prefix + entry.key, value=value, node=node)
                    )


def _with_scopes(node: Behaviour, scopes: _Scopes) -> Iterator[tuple[Behaviour, _Scopes]]:
    """Parents first, each with the blackboards that it can write to."""
    driver = driver_of(node)
    if driver and node.parent and driver.tree_blackboard is not scopes[-1][1]:
        scopes = (*scopes, (f"{scopes[-1][0]}{node.parent.name}/", driver.tree_blackboard))
    yield node, scopes
    for child in node.children:
        yield from _with_scopes(child, scopes)


def _plain(value: object, depth: int = 0) -> object:
    """As JSON can hold it. Other objects give only their type, as a `repr` may differ each run."""
    match value:
        case enum.Enum():
            return value.name
        case Pose():
            return value.vector.round(6).tolist()
        case np.ndarray() | np.generic() if value.size <= _MOST_ITEMS:
            return _plain(value.tolist(), depth)
        case float() if not math.isfinite(value):
            return str(value)
        case None | int() | float() | str():
            return value
        case list() | tuple() | deque() if len(value) <= _MOST_ITEMS and depth < _DEEPEST:
            return [_plain(item, depth + 1) for item in value]
        case dict() if len(value) <= _MOST_ITEMS and depth < _DEEPEST:
            return {str(key): _plain(item, depth + 1) for key, item in value.items()}
    return f"<{type(value).__name__}>"
