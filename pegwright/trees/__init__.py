"""The tree language: BehaviorTree.CPP's XML, or YAML, run as py_trees behaviours."""

from py_trees.common import Status

from pegwright.trees.mistakes import Mistake, NodeError, TreeError
from pegwright.trees.plan import Plan, load, prepare
from pegwright.trees.port import InOut, Out
from pegwright.trees.runtime.blackboard import Blackboard
from pegwright.trees.runtime.branch import Control, Decorator
from pegwright.trees.runtime.node import SKIPPED, Action, Condition, Node
from pegwright.trees.runtime.tree import Tree
from pegwright.units import Unit, parse_quantity

__all__ = [
    "SKIPPED",
    "Action",
    "Blackboard",
    "Condition",
    "Control",
    "Decorator",
    "InOut",
    "Mistake",
    "Node",
    "NodeError",
    "Out",
    "Plan",
    "Status",
    "Tree",
    "TreeError",
    "Unit",
    "load",
    "parse_quantity",
    "prepare",
]
