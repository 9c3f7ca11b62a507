"""Checks the named trees of a set of files, and how they call each other."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pegwright.errors import listed, quoted, suggest
from pegwright.trees.checks.blueprint import Definition
from pegwright.trees.checks.version3 import check_format
from pegwright.trees.files.model import MAIN, Element
from pegwright.trees.limits import MAX_BYTES, MAX_DECLARED_PORTS, MAX_DEPTH, MAX_NODES
from pegwright.trees.mistakes import Report

_PARTS = ("BehaviorTree", "include", "TreeNodesModel")


def check_root(root: Element, report: Report) -> None:
    if root.tag != "root":
        advice = 'Wrap the trees in <root BTCPP_format="4">.'
        raise report.fatal(root.file, root.line, f"the file starts with <{root.tag}>. {advice}")
    for child in root.children:
        if child.tag not in _PARTS:
            advice = suggest(child.tag, _PARTS) or " Nodes go inside a <BehaviorTree>."
            report.error(child.file, child.line, f"<{child.tag}> cannot stand in <root>.{advice}")


def find_definitions(roots: Sequence[Element], report: Report) -> dict[str, Definition]:
    definitions: dict[str, Definition] = {}
    for root in roots:
        check_root(root, report)
        check_format(root, report)
        for element in root.tagged("BehaviorTree"):
            name = element.attributes.get("ID", f"BehaviorTree_{len(definitions)}")
            first = definitions.setdefault(name, Definition(name, element)).element
            if first is not element:
                problem = f"a tree called {quoted(name)} is already at {first.file}:{first.line}."
                report.error(element.file, element.line, f"{problem} Rename one.")
            elif len(element.children) != 1:
                advice = "Wrap them in a Sequence." if element.children else "Add one."
                problem = f"the tree {quoted(name)} needs one root node, but has"
                report.error(
                    element.file, element.line, f"{problem} {len(element.children)}. {advice}"
                )
    for model in models_in(roots):
        if model.tag == "SubTree" and model.attributes.get("ID") in definitions:
            ports = {port.attributes["name"]: port for port in ports_of_model(model)}
            if len(ports) > MAX_DECLARED_PORTS:
                message = f"a subtree's model may have up to {MAX_DECLARED_PORTS} ports."
                raise report.fatal(model.file, model.line, message)
            definitions[model.attributes["ID"]].declared_ports = ports
    return definitions


def models_in(roots: Sequence[Element]) -> list[Element]:
    sections = [section for root in roots for section in root.tagged("TreeNodesModel")]
    return [model for section in sections for model in section.children]


def ports_of_model(model: Element) -> list[Element]:
    return [p for p in model.children if p.tag.endswith("_port") and "name" in p.attributes]


def choose_main(
    root: Element, definitions: Mapping[str, Definition], asked: str | None, report: Report
) -> Definition | None:
    name = asked or root.attributes.get(MAIN)
    listing = listed(definitions)
    if not definitions:
        problem = "the file defines no tree. Add a <BehaviorTree>, or in YAML 'trees:'."
    elif name and name not in definitions:
        problem = f"no tree is called {quoted(name)}.{suggest(name, definitions)} Trees: {listing}"
    elif name:
        return definitions[name]
    elif len(definitions) == 1:
        return next(iter(definitions.values()))
    else:
        setting = MAIN if root.file.lower().endswith(".xml") else "main"
        problem = f"several trees and no main one: {listing}. Set '{setting}', or pick with --tree."
    report.error(root.file, root.line_of(MAIN), problem)
    return None


class _Size(NamedTuple):
    nodes: int
    characters: int
    depth: int


def check_calls(definitions: Mapping[str, Definition], report: Report) -> None:
    """Refuses recursion, and trees that pass a limit once expanded, without expanding them.

    A recursive call is cut, so that later checks can follow every call that is left.
    """
    sizes: dict[Definition, _Size] = {}

    def measure(tree: Definition, callers: tuple[Definition, ...]) -> _Size:
        if tree in sizes:
            return sizes[tree]
        callers = (*callers, tree)
        nodes, depth = len(tree.nodes), tree.depth
        characters = sum(node.element.length for node in tree.nodes)
        _refuse_if_too_large(callers[0], _Size(0, 0, len(callers)), report)
        for call, level in tree.calls:
            if call.subtree in callers:
                loop = [t.name for t in (*callers[callers.index(call.subtree) :], call.subtree)]
                message = f"a tree runs itself: {' -> '.join(loop)}. To loop, use Repeat."
                report.error(call.element.file, call.element.line, message)
                call.subtree = None
            elif call.subtree is not None:
                inner = measure(call.subtree, callers)
                nodes += inner.nodes
                characters += inner.characters
                depth = max(depth, level + inner.depth)
        _refuse_if_too_large(tree, _Size(nodes, characters, depth), report)
        sizes[tree] = _Size(nodes, characters, depth)
        return sizes[tree]

    for definition in definitions.values():
        measure(definition, ())


def _refuse_if_too_large(tree: Definition, size: _Size, report: Report) -> None:
    limits = (
        (size.nodes, MAX_NODES, "nodes"),
        (size.characters, MAX_BYTES, "characters"),
        (size.depth, MAX_DEPTH, "levels"),
    )
    for found, most, what in limits:
        if found > most:
            problem = f"with subtrees expanded, {quoted(tree.name)} passes the limit of"
            raise report.fatal(tree.element.file, tree.element.line, f"{problem} {most:,} {what}.")
