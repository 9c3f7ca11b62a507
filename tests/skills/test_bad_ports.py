"""A bad value in a port is refused at load, or fails the leaf with a reason."""

import math

import numpy as np
import pytest

from pegwright.cell.pose import Pose
from pegwright.skills import NODES, Skill
from pegwright.trees import Status, TreeError

NOT_NUMBERS = [math.nan, math.inf, "soon", [1.0], Pose.at()]
NOT_POSES = [Pose.at(math.nan), Pose.at(yaw=math.inf), Pose.at([0.4, 0.5]), 3.0, "here", [1, 2]]


def with_keys(leaf, world, bench):
    """A tree of one leaf whose numbers and poses all come from the blackboard."""
    required = {"model": "align", "part": "part", "states": "free"}
    values = {}
    for name, port in leaf.declared_ports.items():
        if port.is_required:
            values[name] = required.get(name, bench.hole)
        elif port.is_input and port.type.base in (int, float):
            values[name] = port.default
    ports = ", ".join(f'{name}: "{{{name}}}"' for name in values)
    return bench.tree(world, f"{leaf.__name__}: {{{ports}}}", **values), values


def test_every_leaf_fails_on_a_bad_value_from_the_blackboard_and_names_the_port(bench):
    world = bench.world("mujoco", held=bench.hole.raised(0.007))
    for leaf in NODES:
        tree, values = with_keys(leaf, world, bench)
        tree.setup()
        for name, good in values.items():
            wrong = {Pose: NOT_POSES, str: []}.get(type(good), NOT_NUMBERS)
            for bad in wrong:
                tree.blackboard[name] = bad
                assert tree.tick_until_quiet() is Status.FAILURE, (leaf, name, bad)
                assert tree.root.feedback_message.startswith(f"invalid {name}: ")
                assert not issubclass(leaf, Skill) or tree.root.cause == f"invalid {name}"
            tree.blackboard[name] = good
    assert not world.cell.batch.command.motion.any()


def test_a_pose_that_turns_to_nan_under_a_running_skill_stops_it(bench):
    world = bench.world("mujoco", held=bench.hole.raised(0.02))
    tree = bench.tree(world, 'ImpedanceInsert: {hole: "{hole}", cause: "{why}"}')
    bench.wait(world, 0.1, tree.tick)
    tree.blackboard["hole"] = Pose(np.full(6, np.nan))
    assert (tree.tick_until_quiet(), tree.blackboard["why"]) == (Status.FAILURE, "invalid hole")


@pytest.mark.parametrize(
    "leaf", ["Pick: {peg", "Align: {hole", "SpiralInsert: {hole", "Policy: {model: align, goal"]
)
def test_a_part_that_is_plainly_out_of_reach_moves_nothing(bench, leaf):
    world = bench.world("mujoco", held=bench.hole.raised(0.007))
    for pose in ("500; 0; 25", "0.5; 0; -1", "0.5; 0; 0.025; 90"):
        tree = bench.run(world, f'{leaf}: {pose}, cause: "{{why}}"}}')
        assert (tree.blackboard["why"], world.time) == ("out of reach", 0)


def test_bad_literals_are_refused_at_load(bench):
    world = bench.world("mujoco")
    for leaf in ("MoveBy: {x: nan}", "MoveBy: {speed: -1}", "MoveTo: {pose: 0.5; inf; 0}"):
        with pytest.raises(TreeError, match=r"tree.yaml:3: "):
            bench.tree(world, leaf)
