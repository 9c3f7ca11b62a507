"""Lets a plain py_trees behaviour, with or without py_trees' ports, be a leaf."""

import copy
from collections.abc import Callable, Mapping
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.ports import PortsMixin

from pegwright.trees.port import REQUIRED, Out, Port, PortType
from pegwright.trees.runtime.attributes import read_port
from pegwright.trees.runtime.blackboard import UNSET, Entry
from pegwright.trees.runtime.node import IDLE, RUNNING, Node


class Adapter(Node):
    """Ticks a plain behaviour for its parent. Only the behaviour shows in the tree."""

    def __init__(self, behaviour: Behaviour) -> None:
        super().__init__(behaviour.name)
        self.behaviour = behaviour

    def setup(self, **keywords: Any) -> None:
        for behaviour in self.behaviour.iterate():
            behaviour.setup(**keywords)

    def update(self) -> Status:
        observer = self.tree_state.observer
        try:
            for visited in self.behaviour.tick():
                if observer is not None and visited is not self.behaviour:
                    observer(visited)
        except BaseException:
            self.behaviour.status = RUNNING  # it has started, so the halt must reach it
            raise
        if self.behaviour.status is IDLE:  # which is also what py_trees makes of a missing `return`
            raise TypeError("update() must return Status.SUCCESS, FAILURE or RUNNING.")
        return self.behaviour.status

    def terminate(self, new_status: Status) -> None:
        if self.behaviour.status is RUNNING:
            try:
                self.behaviour.stop(IDLE)
            finally:
                self.behaviour.status = IDLE

    def _bt_step(self) -> Status:
        status = self.behaviour.status = super()._bt_step()  # a precondition may have answered
        return status

    def _bt_show(self, observer: Callable[[Behaviour], None]) -> None:
        self.behaviour.status = self.status
        observer(self.behaviour)

    def connect(self, ports: Mapping[str, Port], literals: Mapping[str, object]) -> None:
        """Points py_trees' ports at this tree's blackboard, not at the process-wide one."""
        behaviour: Any = self.behaviour
        if not isinstance(behaviour, PortsMixin):
            return
        for name, port in ports.items():
            entry = self.port_entries.setdefault(name, Entry(name))
            if name in literals:
                entry.write(literals[name])
            elif port.is_output and port.default is not None and entry.value is UNSET:
                entry.write(copy.deepcopy(port.default))
        # PortsMixin has no public way to take another client.
        vars(behaviour).update(
            _blackboard_client=_PortClient(ports, self.port_entries),
            _subtree_namespace="/",
            _ports_logger=behaviour.logger,
        )


class _PortClient:
    """The part of py_trees' blackboard client that its ports use."""

    def __init__(self, ports: Mapping[str, Port], entries: Mapping[str, Entry]) -> None:
        self._ports = ports
        self._entries = entries
        self.remappings = {name: entry.key for name, entry in entries.items()}

    def absolute_name(self, name: str) -> str:
        return name

    def is_registered(self, name: str) -> bool:
        return name in self._ports

    def exists(self, name: str) -> bool:
        return self._entries[name].value is not UNSET

    def get(self, name: str) -> Any:
        return read_port(self._ports[name], self._entries[name])

    def set(self, name: str, value: object) -> None:
        self._entries[name].write(value)

    def unset(self, name: str) -> None:
        self._entries[name].value = UNSET


def foreign_ports(cls: type[Behaviour]) -> dict[str, Port]:
    """The ports that a class declares in py_trees' way, if any."""
    if not issubclass(cls, PortsMixin):
        return {}
    output: Any = Out
    ports = {}
    for name, info in {**cls.input_ports(), **cls.output_ports()}.items():
        is_output = name in cls.output_ports()
        is_required = info.required and not info.has_default and not is_output
        port_type = PortType.of(output[info.data_type] if is_output else info.data_type)
        default = REQUIRED if is_required else info.default_value
        ports[name] = Port(name, port_type, default, name, info.description)
    return ports
