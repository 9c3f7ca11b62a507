"""Makes py_trees nodes from blueprints."""

import copy
from typing import Any

from pegwright.trees.builtin.decorators import SubTree
from pegwright.trees.checks.blueprint import Blueprint
from pegwright.trees.runtime.blackboard import Blackboard
from pegwright.trees.runtime.branch import Branch
from pegwright.trees.runtime.foreign import Adapter
from pegwright.trees.runtime.guards import Guards
from pegwright.trees.runtime.node import Clock, Node, TreeState, blame


class Builder:
    """Builds the nodes of one tree."""

    def __init__(self, clock: Clock, context: Any) -> None:
        self._clock = clock
        self._context = context
        self._state = TreeState()

    def build_root(self, blueprint: Blueprint, blackboard: Blackboard, tree_name: str) -> Node:
        root = self._build(blueprint, blackboard)
        if not isinstance(root, Adapter):
            return root
        # A plain behaviour needs a parent of ours to apply its conditions and name its errors.
        parent = SubTree(tree_name)
        self._attach(parent, blackboard)
        parent.adopt(root)
        return parent

    def _build(self, blueprint: Blueprint, blackboard: Blackboard) -> Node:
        node = _instantiate(blueprint)
        self._attach(node, blackboard)
        if blueprint.guards:
            node.tree_guards = Guards(blueprint.guards, blackboard)
        if blueprint.subtree is None:
            _connect(node, blueprint, blackboard)
        else:
            blackboard = blackboard.for_subtree(
                blueprint.keys, blueprint.literals, blueprint.autoremap
            )
        if blueprint.below:
            assert isinstance(node, Branch)
            for child in blueprint.below:
                node.adopt(self._build(child, blackboard))
        return node

    def _attach(self, node: Node, blackboard: Blackboard) -> None:
        node.tree_state = self._state
        node.tree_blackboard = blackboard
        node.context = self._context
        node.clock = self._clock


def _instantiate(blueprint: Blueprint) -> Node:
    node_type, name = blueprint.type, blueprint.name
    written_at = (blueprint.element.file, blueprint.element.line, node_type.tag)
    assert node_type.cls is not None
    try:
        if node_type.node_class is not None:
            node = node_type.node_class(name=name)
        else:
            node = Adapter(node_type.cls(name=name))
    except Exception as error:
        raise blame(written_at, name, error) from error
    node.written_at = written_at
    return node


def _connect(node: Node, blueprint: Blueprint, blackboard: Blackboard) -> None:
    ports = blueprint.type.ports
    for name, key in blueprint.keys.items():
        entry = node.port_entries[name] = blackboard.entry(key)
        entry.has_port = True
    # Copies, so that a node which changes a literal does not change it for other trees.
    literals = {name: copy.deepcopy(value) for name, value in blueprint.literals.items()}
    if type(node) is Adapter:
        node.connect(ports, literals)
    else:
        for name, value in literals.items():
            setattr(node, ports[name].attribute, value)
