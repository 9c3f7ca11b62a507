"""From a file to a tree: read, check, build."""

import contextlib
import copy
import gc
import time
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pegwright.errors import InputError
from pegwright.trees.building import Builder
from pegwright.trees.catalogue import Catalogue
from pegwright.trees.checks.blueprint import Blueprint
from pegwright.trees.checks.definitions import check_calls, choose_main, find_definitions, models_in
from pegwright.trees.checks.keys import KeyFlow
from pegwright.trees.checks.nodes import NodeChecker
from pegwright.trees.checks.timing import TimingChecker
from pegwright.trees.files.reading import find_tree, read_with_includes
from pegwright.trees.mistakes import Mistake, Report, TreeError
from pegwright.trees.runtime.blackboard import Blackboard
from pegwright.trees.runtime.node import Clock, Node
from pegwright.trees.runtime.tree import Tree
from pegwright.trees.script.values import number_or_text

_TRUTHS = {"true": True, "false": False}


@contextlib.contextmanager
def collector_paused() -> Iterator[None]:
    """Loading makes many objects and no garbage. Searching for some doubles a large file's time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@dataclass(frozen=True)
class Plan:
    """A tree file that has passed its checks, from which any number of trees can be built."""

    name: str
    root: Blueprint
    warnings: list[Mistake]
    catalogue: Catalogue
    keys: KeyFlow
    files: tuple[str, ...]
    """The file that was asked for, then those that it includes."""

    def build(
        self,
        *,
        clock: Clock = time.monotonic,
        context: Any = None,
        values: Mapping[str, object] | None = None,
    ) -> Tree:
        """A new tree, which shares nothing with earlier ones. See `load` for the arguments."""
        initial = self.convert_values(values or {})

        @collector_paused()
        def make_root(blackboard: Blackboard) -> Node:
            # Containers are copied because nodes change them: a loop uses up its deque.
            blackboard.update({key: _own_copy(value) for key, value in initial.items()})
            return Builder(clock, context).build_root(self.root, blackboard, self.name)

        return Tree(make_root, Blackboard(self.catalogue.enums))

    def convert_values(self, values: Mapping[str, object]) -> dict[str, object]:
        """`values`, with text read as the ports that use each key would. Raises InputError."""
        return {key: self._convert(key, value) for key, value in values.items()}

    def _convert(self, key: str, value: object) -> object:
        if not isinstance(value, str):
            return value
        try:
            readings = [port.type.convert(value) for port in self.keys.readers_of(key)]
        except ValueError as error:
            raise InputError(f"The value given for the key '{key}' is wrong: {error}") from None
        return readings[0] if readings else _TRUTHS.get(value, number_or_text(value))


def _own_copy(value: object) -> object:
    return copy.copy(value) if type(value) in (list, dict, set, deque) else value


def prepare(
    path_or_name: str | Path,
    nodes: Iterable[type] = (),
    *,
    main: str | None = None,
    supplied: Collection[str] = (),
    strict: bool = False,
) -> Plan:
    """Reads and checks a tree file. Raises TreeError with every mistake in it.

    `supplied` are the keys that will be given to `build`. With `strict`, any other key that is
    read but never written is a mistake, not a warning.
    """
    return make_plan(path_or_name, Catalogue.of(nodes), main, supplied, strict)


@collector_paused()
def make_plan(
    path_or_name: str | Path,
    catalogue: Catalogue,
    main: str | None,
    supplied: Collection[str] = (),
    strict: bool = False,
) -> Plan:
    report = Report()
    roots = read_with_includes(find_tree(path_or_name), report)
    definitions = find_definitions(roots, report)
    modelled_tags = {model.node_tag for model in models_in(roots)}
    checker = NodeChecker(catalogue, definitions, modelled_tags, report)
    for definition in definitions.values():
        for element in definition.element.children:
            definition.root = checker.check(element, definition)
    check_calls(definitions, report)
    TimingChecker(report).check(definitions.values())
    tree = choose_main(roots[0], definitions, main, report)
    if tree is None or tree.root is None:
        raise TreeError(*report.mistakes)
    keys = KeyFlow(tree, catalogue.enums, supplied)
    keys.check(report, strict)
    report.raise_errors()
    files = tuple(root.file for root in roots)
    return Plan(tree.name, tree.root, report.mistakes, catalogue, keys, files)


@collector_paused()
def load(
    path_or_name: str | Path,
    nodes: Iterable[type] = (),
    *,
    clock: Clock = time.monotonic,
    context: Any = None,
    main: str | None = None,
    values: Mapping[str, object] | None = None,
) -> Tree:
    """The tree in an XML or YAML file, or the shipped tree of that name.

    Args:
        nodes: Node classes, whose names are their tags, and enums for scripts to use.
        clock: Gives the time in seconds to every node, as `self.clock`.
        context: Anything; every node has it as `self.context`.
        main: Which of the file's trees to run, if not the one that the file names.
        values: What the blackboard starts with. Text is read as in a tree file.
    """
    plan = prepare(path_or_name, nodes, main=main, supplied=values or ())
    return plan.build(clock=clock, context=context, values=values)
