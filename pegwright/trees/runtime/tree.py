"""A loaded tree."""

from collections.abc import Callable
from typing import Any, Self

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.trees import BehaviourTree

from pegwright.trees.runtime.blackboard import Blackboard
from pegwright.trees.runtime.node import IDLE, RUNNING, Node

_Handler = Callable[[BehaviourTree], None]


class Tree(BehaviourTree):
    """A py_trees tree with its own blackboard and clock. `load` and `Plan.build` make them."""

    root: Node

    def __init__(self, make_root: Callable[[Blackboard], Node], blackboard: Blackboard) -> None:
        super().__init__(make_root(blackboard))
        self.blackboard = blackboard
        self._make_root = make_root
        self._is_set_up = False
        self._is_closed = False

    def setup(self, *arguments: Any, **keywords: Any) -> None:
        """Calls every node's `setup`. The first tick does so if nobody has."""
        super().setup(*arguments, **keywords)
        self._is_set_up = True

    def tick(
        self, pre_tick_handler: _Handler | None = None, post_tick_handler: _Handler | None = None
    ) -> None:
        """Exactly one pass from the root. If a node raises, halts and raises `NodeError`."""
        if self._is_closed:
            raise RuntimeError("This tree is closed. Load or build another.")
        if not self._is_set_up:
            self.root.set_up_all()
            self._is_set_up = True
        for handler in filter(None, (pre_tick_handler, *self.pre_tick_handlers)):
            handler(self)
        self.root.tree_state.wants_tick = False
        if self.visitors:
            self._tick_with_visitors()
        else:
            self.root.tick_as_root(None)
        for handler in filter(None, (*self.post_tick_handlers, post_tick_handler)):
            handler(self)
        self.count += 1

    def tick_until_quiet(self, most_ticks: int = 100) -> Status:
        """Ticks, and ticks again while a node asks to be woken. Returns the root's status.

        An endless loop of instant nodes never falls quiet; after `most_ticks` it is left RUNNING.
        """
        for _ in range(most_ticks):
            self.tick()
            if self.root.status is not RUNNING or not self.root.tree_state.wants_tick:
                break
        return self.root.status

    def halt(self) -> None:
        """Interrupts what is running. The blackboard, and what nodes remember, are kept."""
        self.root.stop(IDLE)

    def reset(self) -> None:
        """Halts and starts afresh, with new nodes and the blackboard as it was at load."""
        self.close()
        self.blackboard.clear()
        self.root = self._make_root(self.blackboard)
        self.count = 0
        self._is_set_up = self._is_closed = False

    def close(self) -> None:
        """Halts, and calls every node's `shutdown`. Closing twice does no harm."""
        if self._is_closed:
            return
        self._is_closed = True
        try:
            self.halt()
        finally:
            self.shutdown()
            # py_trees' process-wide blackboard would keep the clients of plain behaviours for ever.
            for node in self.root.iterate():
                while node.blackboards:
                    node.blackboards.pop().unregister(clear=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _tick_with_visitors(self) -> None:
        def show_ticked(node: Behaviour) -> None:
            for visitor in self.visitors:
                if not visitor.full:
                    node.visit(visitor)

        for visitor in self.visitors:
            visitor.initialise()
        self.root.tick_as_root(show_ticked)
        for visitor in self.visitors:
            for node in self.root.iterate() if visitor.full else ():
                node.visit(visitor)
            visitor.finalise()
