"""Times the tree language beside BehaviorTree.CPP and py_trees.

Times are CPU time, so they hold on a busy machine. Contenders take turns; each figure is a median.
"""

import gc
import itertools
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

import py_trees
import typer
from py_trees.parsers.behaviour_tree_xml import parse_behaviour_tree_xml
from py_trees.ports import BehaviourWithPorts, PortInformation
from speed_inputs import conditions_xml

from pegwright.trees import Condition, Status, load
from pegwright.trees.converting import convert


class Above(Condition):
    value: float

    def update(self) -> Status:
        return Status.SUCCESS if self.value > 0 else Status.FAILURE


class PyTreesAbove(BehaviourWithPorts, register=False):
    INPUT_PORTS: ClassVar = {"value": PortInformation(float)}
    OUTPUT_PORTS: ClassVar = {}

    def update(self) -> Status:
        return Status.SUCCESS if self.get_input("value") > 0 else Status.FAILURE


def write_trees(folder: Path, size: int) -> tuple[Path, Path]:
    xml, yaml = folder / f"{size}.xml", folder / f"{size}.yaml"
    xml.write_text(conditions_xml(size, '<Above value="{x}"/>'))
    yaml.write_text(convert(xml, "yaml"))
    return xml, yaml


def load_ours(path: Path):
    return load(path, [Above], values={"x": 1.0})


def load_py_trees(path: Path):
    py_trees.blackboard.Blackboard.clear()
    root = parse_behaviour_tree_xml(str(path), node_registry={"Above": PyTreesAbove})
    py_trees.blackboard.Blackboard.set("/x", 1.0)
    return root


def cpp_ticks(size: int) -> dict[str, Callable[[], object]]:
    """Its Python leaves cannot declare ports, so they read the key itself, in two ways."""
    try:
        import behaviortreepy as cpp
    except ModuleNotFoundError:
        print("BehaviorTree.CPP is left out: on Python 3.13 or before, pip install '.[bench]'")
        return {}
    board = cpp.Blackboard.create()
    board.set_double("x", 1.0)

    def through_the_node(node):
        value = node.config().blackboard.get_double("x")
        return cpp.NodeStatus.SUCCESS if value > 0 else cpp.NodeStatus.FAILURE

    def from_a_global(node):
        return cpp.NodeStatus.SUCCESS if board.get_double("x") > 0 else cpp.NodeStatus.FAILURE

    ticks = {}
    for name, leaf in (("its node's", through_the_node), ("a global", from_a_global)):
        factory = cpp.BehaviorTreeFactory()
        factory.register_simple_condition("Above", leaf)
        tree = factory.create_tree_from_text(conditions_xml(size, "<Above/>"), board)
        assert tree.tick_exactly_once() == cpp.NodeStatus.SUCCESS
        ticks[f"BehaviorTree.CPP, {name} blackboard"] = tree.tick_exactly_once
    return ticks


def milliseconds(
    contenders: dict[str, Callable[[], object]], rounds: int, in_a_row: int = 1
) -> dict[str, float]:
    samples: dict[str, list[float]] = {name: [] for name in contenders}
    for _, (name, action) in itertools.product(range(rounds), contenders.items()):
        gc.collect()  # nobody pays for another's garbage
        for _ in range(in_a_row):
            start = time.process_time()
            action()
            samples[name].append(1e3 * (time.process_time() - start))
    return {name: statistics.median(times) for name, times in samples.items()}


def compare(folder: Path) -> None:
    xml, yaml = write_trees(folder, 1000)
    ours, theirs = load_ours(xml), load_py_trees(xml)
    peers = cpp_ticks(1000) | {"py_trees": theirs.tick_once}
    ticks = milliseconds({"Pegwright": ours.tick, **peers}, rounds=10, in_a_row=15)
    assert ours.root.status is theirs.status is Status.SUCCESS
    print("\nOne tick of 1,000 nodes")
    for name, spent in ticks.items():
        print(f"  {name:<42} {spent:8.2f} ms  {spent / ticks['Pegwright']:5.1f}× Pegwright's time")
    loaders = {
        "py_trees, XML": lambda: load_py_trees(xml),
        "Pegwright, XML": lambda: load_ours(xml),
        "Pegwright, YAML": lambda: load_ours(yaml),
    }
    loads = milliseconds(loaders, rounds=7)
    print("\nLoading 1,000 nodes")
    for name, spent in loads.items():
        print(
            f"  {name:<42} {spent:8.2f} ms  {loads['py_trees, XML'] / spent:5.1f}× py_trees' speed"
        )


def main() -> None:
    """Prints the times of one tick and of loading. BehaviorTree.CPP needs the extra `bench`."""
    with tempfile.TemporaryDirectory() as folder:
        compare(Path(folder))


if __name__ == "__main__":
    typer.run(main)
