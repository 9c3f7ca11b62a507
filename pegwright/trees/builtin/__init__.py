"""BehaviorTree.CPP 4.10's built-in nodes."""

from pegwright.trees.builtin import (
    choices,
    decorators,
    entries,
    leaves,
    loops,
    parallels,
    sequences,
    timers,
)
from pegwright.trees.runtime.node import Node

BUILT_IN: tuple[type[Node], ...] = tuple(
    cls
    for module in (sequences, parallels, choices, decorators, loops, timers, leaves, entries)
    for name, cls in vars(module).items()
    if isinstance(cls, type) and cls.__module__ == module.__name__ and not name.startswith("_")
)
