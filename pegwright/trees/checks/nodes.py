"""Checks each node against its type: tag, attributes and children."""

import difflib
from collections.abc import Mapping

from pegwright.errors import InputError, listed, quoted, suggest
from pegwright.trees.catalogue import Catalogue, NodeType, unfinished_advice
from pegwright.trees.checks import version3
from pegwright.trees.checks.blueprint import Blueprint, Definition
from pegwright.trees.files.model import CATEGORIES, Element, key_in_braces
from pegwright.trees.mistakes import Report
from pegwright.trees.port import REQUIRED, Port, PortType
from pegwright.trees.runtime.branch import Branch
from pegwright.trees.runtime.guards import GUARDS
from pegwright.trees.script import Program
from pegwright.trees.script.values import number_or_text

LABELS = ("name", "_description", "_uid", "_fullpath")
"""Attributes for people and editors, which change nothing."""

_AUTOREMAP = Port("_autoremap", PortType(bool))


class NodeChecker:
    """Turns elements into blueprints. It carries on past a mistake, to find the others."""

    def __init__(
        self,
        catalogue: Catalogue,
        definitions: Mapping[str, Definition],
        modelled_tags: set[str],
        report: Report,
    ) -> None:
        self._types = catalogue.types
        self._definitions = definitions
        self._modelled_tags = modelled_tags
        self._report = report

    def check(self, element: Element, tree: Definition, depth: int = 1) -> Blueprint:
        children = [self.check(child, tree, depth + 1) for child in element.children]
        node_type = self._types.get(element.node_tag)
        blueprint = Blueprint(element, node_type or self._unknown_type(element), children)
        tree.nodes.append(blueprint)
        tree.depth = max(tree.depth, depth)
        ports = self._take_common_attributes(blueprint)
        if blueprint.type.tag == "SubTree":
            self._check_call(blueprint, ports)
            tree.calls.append((blueprint, depth))
        elif node_type is not None:
            are_sound = self._check_ports(blueprint, ports)
            if self._check_child_count(element, *node_type.child_counts) and are_sound:
                self._ask_class(blueprint)
        else:
            for name, value in ports.items():
                if key := key_in_braces(value, name):
                    blueprint.keys[name] = key
        if element.text:
            self._error(element, f"{element.node_tag} holds stray text: {quoted(element.text)}.")
        return blueprint

    def _unknown_type(self, element: Element) -> NodeType:
        tag = element.node_tag
        if tag in CATEGORIES:
            self._error(element, f"{tag} needs an 'ID' that names the node.")
            return NodeType(tag, tag, {})
        if tag in self._definitions:
            advice = f" To run that tree, write a SubTree with ID '{tag}'."
        elif tag in self._modelled_tags:
            advice = " It has a model but no class: give --plugin, or --palette to only check."
        else:
            advice = unfinished_advice(tag) or version3.tag_advice(tag) or suggest(tag, self._types)
        advice = advice or " `pegwright nodes` lists the known ones; --plugin adds your own."
        self._error(element, f"unknown node {quoted(tag)}.{advice}")
        return NodeType(tag, "Action", {})

    def _take_common_attributes(self, blueprint: Blueprint) -> dict[str, str]:
        """Deals with the attributes that any node may have, and returns the others."""
        element, tag = blueprint.element, blueprint.type.tag
        others = {}
        for name, value in element.attributes.items():
            if name in LABELS or (name == "ID" and element.tag in CATEGORIES):
                continue
            if not name.startswith("_") or (name == "_autoremap" and tag == "SubTree"):
                others[name] = value
            elif name not in GUARDS:
                known = [*GUARDS, *LABELS[1:], *(["_autoremap"] if tag == "SubTree" else [])]
                advice = version3.attribute_advice(tag, name) or suggest(name, known)
                advice = advice or f" Attributes: {', '.join(known)}"
                self._error(element, f"{tag} has no attribute {quoted(name)}.{advice}", name)
            elif value.strip():
                try:
                    blueprint.guards[name] = Program.from_text(value)
                except ValueError as error:
                    self._error(element, f"{tag}, '{name}': {error}", name)
        return others

    def _check_ports(self, blueprint: Blueprint, written: dict[str, str]) -> bool:
        element, tag, ports = blueprint.element, blueprint.type.tag, blueprint.type.ports
        are_sound = True
        unknown = [name for name in written if name not in ports]
        for name in unknown:
            known = [*ports, *GUARDS, "name"]
            advice = version3.attribute_advice(tag, name) or suggest(name, known)
            listing = ", ".join(_with_unit(port) for port in ports.values()) or "none"
            problem = f"{tag} has no port {quoted(name)}."
            self._error(element, f"{problem}{advice}\n  Ports: {listing}", name)
        for name, port in ports.items():
            value = written.get(name)
            if value is not None and (value.strip() or _can_be_blank(port)):
                are_sound &= self._connect(blueprint, port, value)
            elif port.is_required:
                are_sound = False
                if not difflib.get_close_matches(name, unknown):  # else reported as misspelt
                    needs = f"{tag} needs the port '{name}' ({port.type.name})."
                    self._error(element, f"{needs} Give it a value or a {{key}}.")
            elif isinstance(port.default, str) and (key := key_in_braces(port.default, name)):
                blueprint.keys[name] = key
        return are_sound

    def _connect(self, blueprint: Blueprint, port: Port, value: str) -> bool:
        key = key_in_braces(value, port.name) or (value.strip() if port.names_a_key else None)
        if key:
            blueprint.keys[port.name] = key
            return True
        if not port.is_input:
            problem = f"an output needs a key in braces. Write {{{value.strip('{} ') or 'key'}}}."
        else:
            try:
                blueprint.literals[port.name] = port.type.convert(value)
                return True
            except ValueError as error:
                problem = explain_literal(value, port, error)
        message = f"{blueprint.type.tag}, port '{port.name}': {problem}"
        self._error(blueprint.element, message, port.name)
        return False

    def _check_child_count(self, element: Element, fewest: int, most: int | None) -> bool:
        count = len(element.children)
        if fewest <= count and (most is None or count <= most):
            return True
        if most == 0:
            allowed, advice = "no children", "Put them after it, in a Sequence."
        elif most == 1:
            allowed, advice = "one child", "Wrap them in a Sequence." if count else "Add it."
        else:
            span = f"at least {fewest}" if most is None else f"{fewest} to {most}"
            allowed = (
                f"{fewest if fewest == most else span} child{'ren' if most or fewest > 1 else ''}"
            )
            advice = "Add what is missing." if count < fewest else "Group some in a Sequence."
        self._error(element, f"{element.node_tag} takes {allowed}, but has {count}. {advice}")
        return False

    def _ask_class(self, blueprint: Blueprint) -> None:
        """Runs the checks that the node's class adds."""
        cls, node_type = blueprint.type.node_class, blueprint.type
        if cls is None:
            return
        known = {
            name: blueprint.literals.get(name, port.default)
            for name, port in node_type.ports.items()
            if port.is_input and name not in blueprint.keys
        }
        try:
            cls.check_ports(known)
            if blueprint.children and issubclass(cls, Branch):
                cls.check_children(len(blueprint.children), known)
        except (ValueError, InputError) as error:
            self._error(blueprint.element, f"{node_type.tag}: {error}")
        except Exception as error:
            self._error(
                blueprint.element, f"the check in {node_type.tag}'s class raised {error!r}."
            )

    def _check_call(self, blueprint: Blueprint, written: dict[str, str]) -> None:
        element = blueprint.element
        self._check_child_count(element, 0, 0)
        name = written.pop("ID", "")
        blueprint.subtree = self._definitions.get(name)
        if blueprint.subtree is None:
            problem = f"no tree is called {quoted(name)}" if name else "SubTree needs an 'ID'"
            advice = suggest(name, self._definitions) or f" Trees: {listed(self._definitions)}"
            self._error(element, f"{problem}.{advice}", "ID")
        written = {port: value for port, value in written.items() if value.strip()}
        if "_autoremap" in written:
            self._connect(blueprint, _AUTOREMAP, written.pop("_autoremap"))
            blueprint.autoremap = bool(blueprint.literals.pop("_autoremap", False))
            if blueprint.keys.pop("_autoremap", None):
                self._error(element, "'_autoremap' is true or false, not a key.", "_autoremap")
        if blueprint.subtree and not blueprint.autoremap:
            for port, model in blueprint.subtree.declared_ports.items():
                if default := model.attributes.get("default"):
                    written.setdefault(port, default)
                elif port not in element.attributes:
                    advice = "Pass it, or give it a default in the tree's model."
                    self._error(element, f"SubTree {name} needs the port '{port}'. {advice}")
        for port, value in written.items():
            if key := key_in_braces(value, port):
                blueprint.keys[port] = key
            else:
                blueprint.literals[port] = number_or_text(value)

    def _error(self, element: Element, message: str, attribute: str = "") -> None:
        self._report.error(element.file, element.line_of(attribute), message)


def explain_literal(value: object, port: Port, error: ValueError) -> str:
    """Why `value` does not suit `port`, and whether braces may be all that it lacks."""
    problem = str(error) if str(error).endswith((".", "?")) else f"{error}."
    bare = str(value).strip("{} ")
    if bare.removeprefix("@").isidentifier() and not problem.endswith("?"):
        return f"{problem} To read a key, write it in braces: {{{bare}}}."
    return problem


def _can_be_blank(port: Port) -> bool:
    """Groot2 writes port="" for a port left empty. That is a value only where nothing else is."""
    is_free_text = port.type.base in (str, object) and not port.type.constraints
    takes_nothing = is_free_text or port.type.is_list
    return port.default is REQUIRED and port.is_input and takes_nothing and not port.names_a_key


def _with_unit(port: Port) -> str:
    return f"{port.name} [{port.type.unit}]" if port.type.unit else port.name
