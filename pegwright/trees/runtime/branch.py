"""Nodes with children: the bases of controls and decorators."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from py_trees import composites, decorators
from py_trees.behaviour import Behaviour
from py_trees.common import Status

from pegwright.trees.runtime.foreign import Adapter
from pegwright.trees.runtime.node import IDLE, RUNNING, Node, TreeState


class Branch(Node):
    """A node whose `update` calls `tick_child`. Children still running when it ends are halted."""

    child_counts: ClassVar[tuple[int, int | None]] = (1, None)
    """The fewest and the most children allowed."""

    def __init__(
        self, name: str | None = None, children: Sequence[Behaviour] = (), **ports: object
    ) -> None:
        Node.__init__(self, name, **ports)
        self._bt_drivers: dict[Behaviour, Node] = {}
        """For each child, the node that ticks it: itself, or the adapter of a plain behaviour."""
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
        self._bt_drivers[child] = driver

    def tick_child(self, child: Behaviour) -> Status:
        """Ticks `child` once. A child that was skipped gives `Status.INVALID`."""
        return (self._bt_drivers.get(child) or self._bt_driver_of(child))._bt_step()

    def halt_child(self, child: Behaviour) -> None:
        """Halts `child` if it is running."""
        self._bt_driver_of(child)._bt_halt(IDLE)

    def halt_children(self, but: Behaviour | None = None) -> None:
        for child in self.children:
            if child.status is RUNNING and child is not but:
                self.halt_child(child)

    def setup(self, **keywords: Any) -> None:
        """Nothing to do, whatever the py_trees class that lends this one its symbol would."""

    def set_up_all(self) -> None:
        for child in self.children:
            self._bt_driver_of(child).set_up_all()
        super().set_up_all()

    def stop(self, new_status: Status = IDLE) -> None:
        super().stop(new_status)
        if new_status is IDLE:
            clear_statuses(self.children)

    def tip(self) -> Behaviour | None:
        if self.status is IDLE:
            return None
        ticked = [child for child in self.children if child.status is not IDLE]
        latest = [child for child in ticked if child.status is RUNNING] or ticked
        return latest[-1].tip() if latest else self

    def _bt_driver_of(self, child: Behaviour) -> Node:
        if child not in self._bt_drivers:  # it was added by hand, or by py_trees' own methods
            self._bt_drivers[child] = child if isinstance(child, Node) else Adapter(child)
            self._bt_drivers[child]._bt_share_state(self.tree_state)
        return self._bt_drivers[child]

    def _bt_begin(self) -> None:
        if self.status is not RUNNING and self.status is not IDLE:
            clear_statuses(self.children)
        Node._bt_begin(self)

    def _bt_finish(self, status: Status) -> None:
        self.status = RUNNING  # still owed its `terminate`, should a child raise on being halted
        self.halt_children()
        Node._bt_finish(self, status)

    def _bt_halt(self, new_status: Status) -> None:
        if self.status is RUNNING:
            self.halt_children()
            super()._bt_halt(new_status)
            clear_statuses(self.children)

    def _bt_abort(self, cause: BaseException) -> None:
        for child in self.children:
            self._bt_driver_of(child)._bt_abort(cause)
        super()._bt_abort(cause)

    def _bt_share_state(self, state: TreeState) -> None:
        super()._bt_share_state(state)
        for child in self.children:
            self._bt_driver_of(child)._bt_share_state(state)


def clear_statuses(nodes: Sequence[Behaviour]) -> None:
    """Forgets an earlier run's results, so that displays show only this run's."""
    for node in nodes:
        if node.children and node.status is not IDLE:
            clear_statuses(node.children)
        node.status = IDLE


class Control(Branch, composites.Composite):
    """A node that chooses which of its `children` to tick."""

    def remove_child(self, child: Behaviour) -> int:
        self.halt_child(child)
        del self._bt_drivers[child]
        return super().remove_child(child)


class Decorator(Branch, decorators.Decorator):
    """A node with one `child`."""

    child_counts: ClassVar[tuple[int, int | None]] = (1, 1)

    @property
    def child(self) -> Behaviour:
        return self.children[0]

    decorated = child  # py_trees' name for it
