"""Nodes with children: the bases of controls and decorators."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from py_trees import composites, decorators
from py_trees.behaviour import Behaviour
from py_trees.common import Status

from pegwright.trees.runtime.foreign import Adapter
from pegwright.trees.runtime.node import IDLE, RUNNING, Node, TreeState


class _Drivers(dict[Behaviour, Node]):
    """For each child, the node that ticks it: itself, or the adapter of a plain behaviour."""

    def __init__(self, parent: Node) -> None:
        self._parent = parent

    def __missing__(self, child: Behaviour) -> Node:
        """Takes in a child that py_trees' own methods have added."""
        driver = self[child] = child if isinstance(child, Node) else Adapter(child)
        driver._share_state(self._parent.tree_state)
        return driver


class Branch(Node):
    """A node whose `update` calls `tick_child`. Children still running when it ends are halted."""

    child_counts: ClassVar[tuple[int, int | None]] = (1, None)
    """The fewest and the most children allowed."""

    def __init__(
        self, name: str | None = None, children: Sequence[Behaviour] = (), **ports: object
    ) -> None:
        Node.__init__(self, name, **ports)
        self._drivers = _Drivers(self)
        self.current_child: Behaviour | None = None
        for child in children:
            self.children.append(child)
            child.parent = self

    @classmethod
    def check_children(cls, count: int, literals: Mapping[str, object]) -> None:
        """Override to raise ValueError when ports and the number of children do not agree."""

    def adopt(self, driver: Node) -> None:
        """Appends a child that a tree file describes."""
        child = driver.behaviour if type(driver) is Adapter else driver
        self.children.append(child)
        child.parent = self
        self._drivers[child] = driver

    def tick_child(self, child: Behaviour) -> Status:
        """Ticks `child` once. A child that was skipped gives `Status.INVALID`."""
        self.current_child = child
        return self._drivers[child]._step()

    def halt_child(self, child: Behaviour) -> None:
        """Halts `child` if it is running."""
        self._drivers[child]._halt(IDLE)

    def halt_children(self, but: Behaviour | None = None) -> None:
        for child in self.children:
            if child.status is RUNNING and child is not but:
                self.halt_child(child)

    def setup(self, **keywords: Any) -> None:
        """Nothing to do, whatever the py_trees class that lends this one its symbol would."""

    def set_up_all(self) -> None:
        for child in self.children:
            self._drivers[child].set_up_all()
        super().set_up_all()

    def tip(self) -> Behaviour | None:
        if self.status is IDLE:
            return None
        return (self.current_child and self.current_child.tip()) or self

    def _before_run(self) -> None:
        if self.status is not IDLE:
            _clear_statuses(self)

    def _after_run(self) -> None:
        self.halt_children()

    def _halt(self, new_status: Status) -> None:
        if self.status is RUNNING:
            self.halt_children()
            super()._halt(new_status)
            _clear_statuses(self)

    def _abort(self, cause: BaseException) -> None:
        for child in self.children:
            self._drivers[child]._abort(cause)
        super()._abort(cause)

    def _share_state(self, state: TreeState) -> None:
        super()._share_state(state)
        for child in self.children:
            self._drivers[child]._share_state(state)


def _clear_statuses(node: Behaviour) -> None:
    """Clears the last run's statuses below `node`, so that displays show only this run's."""
    for child in node.children:
        if child.children and child.status is not IDLE:
            _clear_statuses(child)
        child.status = IDLE


class Control(Branch, composites.Composite):
    """A node that chooses which of its `children` to tick."""

    def remove_child(self, child: Behaviour) -> int:
        self.halt_child(child)
        del self._drivers[child]
        return super().remove_child(child)


class Decorator(Branch, decorators.Decorator):
    """A node with one `child`."""

    child_counts: ClassVar[tuple[int, int | None]] = (1, 1)

    @property
    def child(self) -> Behaviour:
        return self.children[0]

    decorated = child  # py_trees' name for it
