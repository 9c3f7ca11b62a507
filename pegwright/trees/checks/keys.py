"""Follows each blackboard key through the subtrees, to see who writes it and who reads it."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from pegwright.errors import suggest
from pegwright.trees.checks.blueprint import Blueprint, Definition
from pegwright.trees.checks.nodes import explain_literal
from pegwright.trees.checks.port_types import can_share_a_key
from pegwright.trees.mistakes import Report
from pegwright.trees.port import Port
from pegwright.trees.runtime.blackboard import Blackboard, Entry
from pegwright.trees.script import Program


class _Use(NamedTuple):
    node: Blueprint
    attribute: str
    key: str
    how: str
    """One of "reads", "writes" and, for a script's `=`, "replaces"."""
    port: Port | None = None

    def error(self, report: Report, message: str, is_warning: bool = False) -> None:
        element = self.node.element
        add = report.warn if is_warning else report.error
        add(element.file, element.line_of(self.attribute), message)

    def __str__(self) -> str:
        return f"{self.node.type.tag}, {'port ' if self.port else ''}'{self.attribute}'"


@dataclass
class _History:
    """All that happens to one entry."""

    needs: list[_Use] = field(default_factory=list)
    ports: dict[Port, _Use] = field(default_factory=dict)
    is_written: bool = False
    literal: _Use | None = None


class KeyFlow:
    """The keys of a main tree. It remaps with real blackboards, so it agrees with a run."""

    def __init__(self, main: Definition, enums: Collection[str], supplied: Collection[str]) -> None:
        self._enums = enums
        self._blackboard = Blackboard()
        self._histories: defaultdict[Entry, _History] = defaultdict(_History)
        self._uses: dict[Definition, list[_Use]] = {}
        self._blamed: set[_Use] = set()
        for key in supplied:
            self._histories[self._blackboard.entry(key)].is_written = True
        self._follow(main, self._blackboard)

    def readers_of(self, key: str) -> list[Port]:
        """The typed ports that read the main tree's `key`."""
        history = self._histories.get(self._blackboard.entry(key), _History())
        return [port for port in history.ports if port.is_input and port.type.base is not object]

    def check(self, report: Report, strict: bool) -> None:
        written = {entry.key for entry, history in self._histories.items() if history.is_written}
        # A SetBlackboard whose key is computed could write any key.
        can_tell = not any(
            use.attribute == "output_key" and use.node.type.tag == "SetBlackboard"
            for history in self._histories.values()
            if history.is_written
            for use in history.needs
        )
        for entry, history in self._histories.items():
            _check_types(history, report)
            if history.literal:
                _check_literal(entry.value, history.literal, history, report)
            if can_tell and not history.is_written and (strict or not report.is_full):
                self._check_unwritten(entry, history, written, report, strict)
        for node in (node for tree in self._uses for node in tree.nodes):
            _check_braces(node, written, report)

    def _follow(self, tree: Definition, blackboard: Blackboard) -> None:
        if tree not in self._uses:
            self._uses[tree] = [use for node in tree.nodes for use in self._uses_by(node)]
        for use in self._uses[tree]:
            history = self._histories[blackboard.entry(use.key)]
            if use.how == "writes":
                history.is_written = True
            else:
                history.needs.append(use)
            if use.port is not None:
                history.ports.setdefault(use.port, use)
        for call, _ in tree.calls:
            inner = blackboard.for_subtree(call.keys, call.literals, call.autoremap)
            for key in call.literals:
                literal = _Use(call, key, key, "writes")
                self._histories[inner.entry(key)] = _History(is_written=True, literal=literal)
            if call.subtree is not None:
                self._follow(call.subtree, inner)
            else:  # reported already; assume the best of it
                for key in call.keys:
                    self._histories[inner.entry(key)].is_written = True

    def _uses_by(self, node: Blueprint) -> Iterator[_Use]:
        tag = node.type.tag
        for name, key in node.keys.items() if tag != "SubTree" else ():
            port = node.type.ports.get(name)  # an unknown node has none, and may write anything
            yield _Use(node, name, key, "writes" if not port or port.is_output else "reads", port)
        if tag == "SetBlackboard" and "output_key" in node.literals:
            yield _Use(node, "output_key", str(node.literals["output_key"]), "writes")
        for name, program in (*node.guards.items(), *node.literals.items()):
            if isinstance(program, Program):
                ways = {
                    "writes": program.creates,
                    "replaces": program.replaces,
                    "reads": program.reads,
                }
                for how, keys in ways.items():
                    yield from (
                        _Use(node, name, k, how) for k in sorted(keys) if k not in self._enums
                    )

    def _check_unwritten(
        self, entry: Entry, history: _History, written: set[str], report: Report, strict: bool
    ) -> None:
        replacer = next((use for use in history.needs if use.how == "replaces"), None)
        if not history.needs or (replacer and history.ports):  # a port lets `=` create its key
            return
        use = replacer or history.needs[0]
        if use in self._blamed:  # in another use of the same subtree
            return
        self._blamed.add(use)
        if replacer:
            advice = " '=' changes a key that exists; ':=' creates one."
        elif use.attribute == "output_key":
            advice = f" To write '{use.key}' itself, leave out the braces."
        elif self._blackboard.entry(entry.key) is not entry:
            advice = f' A subtree has its own keys: pass it, as {entry.key}="{{key}}".'
        else:
            advice = f" Write it earlier in the tree, or give --set {entry.key}=VALUE."
        nearest = suggest(entry.key, chain(self._enums, written))
        problem = f"{use}: nothing writes the key '{entry.key}'."
        use.error(report, f"{problem}{nearest}{advice}", is_warning=not strict)


def _check_types(history: _History, report: Report) -> None:
    earlier: list[tuple[Port, _Use]] = []
    for port, use in history.ports.items():
        for other, other_use in earlier:
            if not can_share_a_key(port, other):
                place = f"{other_use.node.element.file}:{other_use.node.element.line}"
                problem = f"{use}: {{{use.key}}} is {port.type.name} here, but {other.type.name}"
                use.error(report, f"{problem} in {other_use} at {place}. Use two keys.")
                break
        else:
            earlier.append((port, use))


def _check_literal(value: object, passed: _Use, history: _History, report: Report) -> None:
    """Checks what a SubTree passes against the ports inside that read it."""
    for port, use in history.ports.items():
        try:
            if port.is_input:
                port.type.convert(value)
        except ValueError as error:
            problem = explain_literal(value, port, error)
            passed.error(report, f"SubTree passes '{passed.key}' to {use}: {problem}")


def _check_braces(node: Blueprint, written: set[str], report: Report) -> None:
    """Any text suits a text port, so a key without its braces can only be suspected."""
    if node.type.is_built_in and node.type.tag != "SubTree":
        return
    for name, value in node.literals.items():
        port = node.type.ports.get(name)
        is_free_text = isinstance(value, str) and not (port and port.type.choices)
        if is_free_text and value in written and name in node.element.attributes:
            use = _Use(node, name, str(value), "reads", port)
            message = f"{use}: '{value}' is plain text here. To read the key, write {{{value}}}."
            use.error(report, message, is_warning=True)
