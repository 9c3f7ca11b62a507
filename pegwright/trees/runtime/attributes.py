"""Turns a node class's annotated attributes into ports."""

import copy
import dataclasses
import inspect
import keyword
import re
import sys
import types
import typing
from collections.abc import Collection
from math import isfinite
from typing import Any

from pegwright.trees.port import REQUIRED, Port, PortType
from pegwright.trees.runtime.blackboard import UNSET, Entry

_CLASS_VARIABLE = re.compile(r"(\w+\.)?ClassVar\b")


def read_port(port: Port, entry: Entry) -> Any:
    """The value in `entry`, as the port's type."""
    if entry.value is UNSET:
        if port.type.takes_none:
            return None
        raise LookupError(f"port '{port.name}' reads {{{entry.key}}}, which has no value yet.")
    try:
        return port.type.convert(entry.value)
    except ValueError as error:
        raise ValueError(f"port '{port.name}' reads {{{entry.key}}}: {error}") from None


class _Input:
    """Reads the blackboard. A literal is a plain instance attribute, which hides this."""

    def __init__(self, port: Port) -> None:
        self.port = port
        self._name = port.name
        self._plain_type = None if port.type.constraints else port.type.base

    def __get__(self, node: Any, owner: type | None = None) -> Any:
        if node is None:
            return self if self.port.default is REQUIRED else self.port.default
        try:
            entry = node.port_entries[self._name]
        except KeyError:
            return self._unconnected(node)
        value = entry.value
        kind = type(value)
        if kind is self._plain_type and (isfinite(value) if kind is float else value is not UNSET):
            return value  # converting would take longer than the rest of a leaf's tick
        return read_port(self.port, entry)

    def _unconnected(self, node: Any) -> Any:
        if self.port.default is REQUIRED:
            raise AttributeError(
                f"port '{self._name}' has no value yet. Ports are connected after __init__."
            ) from None
        # A copy, so that no two nodes share a list.
        setattr(node, self.port.attribute, copy.deepcopy(self.port.default))
        return getattr(node, self.port.attribute)


class _Output(_Input):
    def __set__(self, node: Any, value: object) -> None:
        if self._name not in node.port_entries:
            # Unconnected: nobody else sees the value, but the node can read it back.
            node.port_entries[self._name] = Entry(self._name)
        node.port_entries[self._name].write(value)


def declare_ports(cls: type, reserved: Collection[str], skip: Collection[type]) -> dict[str, Port]:
    """Installs the ports of `cls` and its bases, other than those in `skip`, and returns them."""
    ports: dict[str, Port] = {}
    for base in reversed(cls.__mro__):
        if base in skip:
            continue
        for attribute, annotation in _annotations(base).items():
            if attribute in reserved:
                raise TypeError(
                    f"{base.__name__} cannot have a port called '{attribute}': "
                    "every node uses that name. Choose another."
                )
            name = attribute[:-1] if keyword.iskeyword(attribute.removesuffix("_")) else attribute
            default = ports[attribute].default if attribute in ports else REQUIRED
            ports[attribute] = Port(name, PortType.of(annotation), default, attribute)
        for attribute in ports.keys() & vars(base).keys():
            default = vars(base)[attribute]
            if isinstance(default, _Input):
                ports[attribute] = default.port
            else:
                ports[attribute] = dataclasses.replace(ports[attribute], default=default)
    for attribute, port in ports.items():
        if attribute in vars(cls) or not _inherits(cls, port):
            setattr(cls, attribute, _Output(port) if port.is_output else _Input(port))
    return {port.name: port for port in ports.values()}


def _inherits(cls: type, port: Port) -> bool:
    inherited = inspect.getattr_static(cls, port.attribute, None)
    return isinstance(inherited, _Input) and inherited.port is port


def _annotations(cls: type) -> dict[str, Any]:
    """The annotations of the ports that `cls` itself declares. Others are never evaluated."""
    written = {
        attribute: annotation
        for attribute, annotation in inspect.get_annotations(cls).items()
        if not attribute.startswith("_") and not _CLASS_VARIABLE.match(str(annotation))
    }
    module = getattr(sys.modules.get(cls.__module__), "__dict__", {})
    holder = types.SimpleNamespace(__annotations__=written)
    try:
        return typing.get_type_hints(holder, dict(vars(cls)), module, include_extras=True)
    except NameError as error:
        raise TypeError(
            f"A port of {cls.__name__} has a type that its module does not define: {error}."
        ) from error
