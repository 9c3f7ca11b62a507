"""The life of a node: it starts, is updated, and then finishes or is halted.

Users subclass these classes, so the internals start with `_bt_`: `_step` is theirs to use.
"""

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from py_trees.behaviour import Behaviour
from py_trees.behaviours import Dummy
from py_trees.common import Status

from pegwright.trees.mistakes import NodeError
from pegwright.trees.port import Port
from pegwright.trees.runtime.attributes import declare_ports
from pegwright.trees.runtime.blackboard import Blackboard, Entry
from pegwright.trees.runtime.guards import Guards

# A module's names are several times quicker to reach than an enum's members.
SUCCESS, FAILURE, RUNNING = Status.SUCCESS, Status.FAILURE, Status.RUNNING
SKIPPED = IDLE = Status.INVALID

Clock = Callable[[], float]


@dataclass(slots=True)
class TreeState:
    """What the nodes of one tree share."""

    wants_tick: bool = False
    observer: Callable[[Behaviour], None] | None = None
    resource_users: dict[str, "Node"] = field(default_factory=dict)


class Node(Behaviour):
    """A py_trees behaviour with ports. Subclass `Action`, `Condition`, `Control` or `Decorator`."""

    declared_ports: ClassVar[Mapping[str, Port]] = {}
    resource: ClassVar[str | None] = None
    """What the node commands, such as "arm". Two nodes should not do so at once."""
    takes_time: ClassVar[bool] = False
    """Whether the node itself is expected to return RUNNING."""
    help_notes: ClassVar[tuple[str, ...]] = ()
    """Remarks that the node reference lists under the class's docstring."""

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        bases = [base for base in cls.__mro__ if base.__module__.startswith("py_trees.")]
        reserved = {*_INSTANCE_NAMES, *dir(Node), *(name for base in bases for name in vars(base))}
        cls.declared_ports = declare_ports(cls, reserved, skip=[Node, *bases])

    def __init__(self, name: str | None = None, **ports: object) -> None:
        """`ports` are for a node made by hand; a tree file's are connected later."""
        Behaviour.__init__(self, type(self).__name__ if name is None else name)
        self.port_entries: dict[str, Entry] = {}
        self.tree_state = _UNATTACHED
        self.tree_blackboard = _NO_BLACKBOARD
        self.tree_guards: Guards | None = None
        self.written_at: tuple[str, int, str] | None = None
        self.context: Any = None
        self.clock: Clock = time.monotonic
        cls = type(self)
        hooks = (cls.initialise, cls.terminate, cls._bt_begin, cls.resource)
        self._bt_has_hooks = hooks != (Node.initialise, Node.terminate, Node._bt_begin, None)
        for attribute, value in ports.items():
            if attribute.removesuffix("_") not in self.declared_ports:
                raise TypeError(f"{type(self).__name__} has no port '{attribute}'.")
            setattr(self, attribute, value)

    @classmethod
    def check_ports(cls, literals: Mapping[str, object]) -> None:
        """Override to raise ValueError for a mistake that types cannot catch.

        `literals` holds the inputs whose values are known at load, defaults included.
        """

    def wake_up(self) -> None:
        """Asks `Tree.tick_until_quiet` for another tick before time moves on."""
        self.tree_state.wants_tick = True

    @property
    def superseded(self) -> bool:
        """Whether another node has used this one's `resource` since this one last did.

        A reactive node starts the new branch before it halts the old one. So `terminate` should
        leave the resource alone while this is true, or it undoes its successor's command.
        """
        return self.tree_state.resource_users.get(self.resource or "", self) is not self

    def tick(self) -> Iterator[Behaviour]:
        """py_trees' way in, for a node under a hand-built parent."""
        if self.tree_state is _UNATTACHED:
            self._bt_share_state(TreeState())
        visited: list[Behaviour] = []
        self.tick_as_root(visited.append)
        yield from visited

    def tick_as_root(self, observer: Callable[[Behaviour], None] | None) -> None:
        """One pass, showing `observer` each node ticked. An exception halts all that runs."""
        state = self.tree_state
        outer, state.observer = state.observer, observer
        try:
            self._bt_step()
        except BaseException as error:
            self._bt_abort(error)
            raise
        finally:
            state.observer = outer

    def stop(self, new_status: Status = IDLE) -> None:
        """Halts the node if it runs. Unlike py_trees, never terminates a run twice."""
        try:
            self._bt_halt(new_status)
        except BaseException as error:
            self._bt_abort(error)
            raise
        self.status = new_status

    def set_up_all(self) -> None:
        """Calls `setup` on this node and all below it, blaming the one that raises."""
        try:
            self.setup()
        except Exception as error:
            raise self._bt_blame(error) from error

    def _bt_blame(self, error: Exception) -> NodeError:
        return blame(self.written_at or ("", 0, type(self).__name__), self.name, error)

    def _bt_step(self) -> Status:
        """One tick. This is the hot path, so it makes no call that it can avoid."""
        guards = self.tree_guards
        try:
            status = None if guards is None else self._bt_apply_preconditions(guards)
            if status is None:
                try:
                    if self._bt_has_hooks:
                        self._bt_begin()
                    status = self.update()
                    if status is not SUCCESS and status is not FAILURE:
                        self._bt_check_status(status)
                except BaseException:
                    self.status = RUNNING  # it has started, so it is owed a `terminate`
                    raise
                if self._bt_has_hooks and status is not RUNNING:
                    self._bt_finish(status)
            self.status = status
            if guards is not None:
                guards.after_tick(status)
        except NodeError:
            raise
        except Exception as error:
            raise self._bt_blame(error) from error
        if self.tree_state.observer is not None:
            self._bt_show(self.tree_state.observer)
        return status

    def _bt_apply_preconditions(self, guards: Guards) -> Status | None:
        verdict = guards.verdict(self.status is RUNNING)
        if verdict is not None:
            self._bt_halt(IDLE)
        return verdict

    def _bt_begin(self) -> None:
        if self.resource is not None:
            self.tree_state.resource_users[self.resource] = self
        if self.status is not RUNNING:
            self.initialise()

    def _bt_check_status(self, status: object) -> None:
        if status is not RUNNING and status is not SKIPPED:
            raise TypeError(f"update() returned {status!r}, which is not a Status.")

    def _bt_finish(self, status: Status) -> None:
        try:
            self.terminate(status)
        finally:
            self.status = status

    def _bt_halt(self, new_status: Status) -> None:
        if self.status is not RUNNING:
            return
        try:
            self._bt_finish(new_status)
            if self.tree_guards is not None:
                self.tree_guards.after_halt()
        except NodeError:
            raise
        except Exception as error:
            raise self._bt_blame(error) from error

    def _bt_abort(self, cause: BaseException) -> None:
        """Halts after `cause`, which a second exception must not hide."""
        try:
            self._bt_halt(IDLE)
        except NodeError as error:
            cause.add_note(f"While halting: {error}")

    def _bt_show(self, observer: Callable[[Behaviour], None]) -> None:
        observer(self)

    def _bt_share_state(self, state: TreeState) -> None:
        """Joins a tree. A node that was loaded keeps its own blackboard, clock and context."""
        if self.tree_state is _UNATTACHED:
            self.tree_blackboard = Blackboard()
        self.tree_state = state


def blame(written_at: tuple[str, int, str], name: str, error: Exception) -> NodeError:
    """The error that tells a tree's author which node raised `error`."""
    file, line, tag = written_at
    who = tag if name == tag else f"{tag} '{name}'"
    what = f"{who} raised {type(error).__name__}: {error}"
    return NodeError(f"{file}:{line}: {what}" if file else what)


_UNATTACHED = TreeState()
_NO_BLACKBOARD = Blackboard()
_INSTANCE_NAMES = (
    *vars(Dummy(name="")),
    *("port_entries", "tree_state", "tree_blackboard", "tree_guards", "written_at"),
    *("context", "clock"),
)


class Action(Node):
    """A leaf that takes time: `initialise` once, `update` each tick, then `terminate` once."""

    takes_time: ClassVar[bool] = True


class Condition(Node):
    """A leaf that answers at once: `update` returns SUCCESS or FAILURE."""

    def _bt_check_status(self, status: object) -> None:
        if status is RUNNING:
            raise TypeError("a Condition cannot return RUNNING. Make it an Action.")
        super()._bt_check_status(status)
