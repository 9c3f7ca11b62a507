"""Says why a node gave its result. For visitors: it reads what the tick has just left."""

from py_trees.behaviour import Behaviour

from pegwright.errors import quoted
from pegwright.trees.runtime.blackboard import Blackboard
from pegwright.trees.runtime.branch import Branch
from pegwright.trees.runtime.node import Node
from pegwright.trees.script import Program


def driver_of(behaviour: Behaviour) -> Node | None:
    """What holds its ports, conditions and line: itself, or a plain behaviour's adapter."""
    if isinstance(behaviour, Node):
        return behaviour
    parent = behaviour.parent
    return parent._bt_driver_of(behaviour) if isinstance(parent, Branch) else None


def reason(behaviour: Behaviour) -> str:
    """The precondition that answered, the node's own message, its script or what it switches on."""
    node = driver_of(behaviour)
    if node and node.tree_guards and (decision := node.tree_guards.take_decision()):
        return f"{decision[0]}: {_with_values(decision[1], node.tree_blackboard)}"
    if behaviour.feedback_message or node is None:
        return str(behaviour.feedback_message)
    for port in node.declared_ports.values():
        if isinstance(script := vars(node).get(port.attribute), Program):
            return _with_values(script, node.tree_blackboard)
    switch = node.port_entries.get("variable") if isinstance(node, Branch) else None
    return f"{switch.key} = {quoted(switch.value)}" if switch else ""


def _with_values(script: Program, blackboard: Blackboard) -> str:
    keys = sorted(key for key in script.reads - blackboard.enums.keys() if key in blackboard)
    values = ", ".join(f"{key} = {quoted(blackboard[key])}" for key in keys)
    return f"{script}  [{values}]" if values else str(script)
