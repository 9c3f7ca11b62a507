"""The kinds of node that a tree file may use."""

import enum
import inspect
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from py_trees.behaviour import Behaviour

from pegwright.errors import InputError
from pegwright.trees.builtin import BUILT_IN
from pegwright.trees.port import Port
from pegwright.trees.runtime.branch import Branch, Decorator
from pegwright.trees.runtime.foreign import foreign_ports
from pegwright.trees.runtime.node import Condition, Node

_CHILD_COUNTS: dict[str, tuple[int, int | None]] = {"Control": (1, None), "Decorator": (1, 1)}


@dataclass(frozen=True, eq=False)
class NodeType:
    """What a tag means. One that comes from a palette has no class: it is checked, never built."""

    tag: str
    category: str
    """Action, Condition, Control or Decorator."""
    ports: Mapping[str, Port]
    cls: type[Behaviour] | None = None

    @classmethod
    def of(cls, node_class: type[Behaviour]) -> "NodeType":
        if not issubclass(node_class, Node):
            return cls(node_class.__name__, "Action", foreign_ports(node_class), node_class)
        bases = {Condition: "Condition", Decorator: "Decorator", Branch: "Control", Node: "Action"}
        category = next(name for base, name in bases.items() if issubclass(node_class, base))
        return cls(node_class.__name__, category, node_class.declared_ports, node_class)

    @cached_property
    def node_class(self) -> type[Node] | None:
        """The class, unless it is a plain py_trees behaviour."""
        return self.cls if self.cls is not None and issubclass(self.cls, Node) else None

    @cached_property
    def child_counts(self) -> tuple[int, int | None]:
        if self.cls is not None and issubclass(self.cls, Branch):
            return self.cls.child_counts
        return _CHILD_COUNTS.get(self.category, (0, 0))

    @property
    def is_built_in(self) -> bool:
        return self.cls in BUILT_IN


_BUILT_IN_TYPES = {cls.__name__: NodeType.of(cls) for cls in BUILT_IN}


@dataclass
class Catalogue:
    """Node types by tag, and the enum members that scripts may name."""

    types: dict[str, NodeType] = field(default_factory=_BUILT_IN_TYPES.copy)
    enums: dict[str, object] = field(default_factory=dict)

    @classmethod
    def of(cls, classes: Iterable[type]) -> "Catalogue":
        """The built-in nodes, and `classes`: py_trees behaviours and enums."""
        catalogue = cls()
        members: list[tuple[str, enum.Enum]] = []
        for given in classes:
            if isinstance(given, enum.EnumMeta):
                members += given.__members__.items()
            else:
                catalogue._add_node(given)
        values = {name: member.value for name, member in members}
        # Scripts use bare names, so they cannot use one to which two enums give different values.
        ambiguous = {name for name, member in members if member.value != values[name]}
        catalogue.enums = {name: values[name] for name in values.keys() - ambiguous}
        return catalogue

    def _add_node(self, given: type) -> None:
        if not (isinstance(given, type) and issubclass(given, Behaviour)):
            raise InputError(f"{given!r} is not a node class. Subclass Action or Condition.")
        if inspect.isabstract(given):
            raise InputError(_unfinished(given))
        rival = self.types.get(given.__name__)
        if rival is None:
            self.types[given.__name__] = NodeType.of(given)
        elif rival.cls is not given:
            _refuse_clash(given, rival.cls or given)


def unfinished_advice(tag: str) -> str:
    """A sentence, with a space before it, if a user's class of this name lacks a method."""
    classes: list[type] = [Node]
    while classes:
        cls = classes.pop()
        classes += cls.__subclasses__()
        is_users = not cls.__module__.startswith("pegwright.")
        if cls.__name__ == tag and is_users and inspect.isabstract(cls):
            return f" {_unfinished(cls)}"
    return ""


def _unfinished(cls: type) -> str:
    missing = ", ".join(f"{name}()" for name in sorted(vars(cls)["__abstractmethods__"]))
    return f"{_where(cls)} cannot be a node until it defines {missing}."


def _refuse_clash(given: type, rival: type) -> None:
    """One file that was imported under two names, as a plug-in and as a module, is no clash."""
    if given.__module__ != rival.__module__ and _file(given) and _file(given) == _file(rival):
        return
    if rival.__module__.startswith("pegwright."):
        raise InputError(f"{_where(given)} has the same name as a built-in node. Rename it.")
    raise InputError(f"{_where(given)} has the same name as {_where(rival)}. Rename one.")


def _file(cls: type) -> Path | None:
    try:
        return Path(inspect.getfile(cls)).resolve()
    except (OSError, TypeError):
        return None


def _where(cls: type) -> str:
    return f"{cls.__name__} in {file}" if (file := _file(cls)) else cls.__name__
