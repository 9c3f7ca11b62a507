import numpy as np
import pytest

from pegwright.cell import panda
from pegwright.cell.pose import Pose
from pegwright.trees import Status


def test_move_to_move_by_and_home_arrive(bench):
    world = bench.world()
    bench.run(world, "MoveTo: {pose: 0.6; -0.1; 200 mm; 20 deg}")
    assert world.cell.tool.vector == pytest.approx([0.6, -0.1, 0.2, 0, 0, 0.349], abs=0.004)
    bench.run(world, "MoveBy: {y: 5 cm, pitch: 0.1}")
    assert world.cell.tool.vector == pytest.approx([0.6, -0.05, 0.2, 0, 0.1, 0.349], abs=0.006)
    bench.run(world, "Home")
    bench.wait(world, 1.5)
    assert world.snapshot().joints == pytest.approx(panda.PANDA.home, abs=0.02)


def test_move_to_keeps_its_speed(bench):
    world = bench.world()
    bench.run(world, "MoveBy: {x: 0.1, speed: 0.05}")
    assert world.time == pytest.approx(2, abs=0.25)


@pytest.mark.parametrize(
    ("leaf", "cause"),
    [
        ("MoveTo: {pose: 2; 0; 0.2", "out of reach"),
        ("MoveBy: {z: -0.03", "too much force"),
        ("MoveTo: {pose: 0.5; 0; 0.2, carry: true", "dropped"),
    ],
)
def test_a_motion_that_cannot_be_made_says_why(bench, leaf, cause):
    world = bench.world(tool=bench.hole.raised(0.02), hand_width=0.02)
    assert bench.run(world, leaf + ', cause: "{why}"}').blackboard["why"] == cause


def test_plain_motions_alone_can_move_the_peg(bench):
    world = bench.world()
    steps = [
        'MoveTo: {pose: "{peg}", above: 0.1}',
        'MoveTo: {pose: "{peg}", above: 46 mm}',
        "CloseHand, PegHeld, MoveBy: {z: 0.03}, PegLifted",
        "MoveTo: {pose: 0.4; -0.2; 0, carry: true}, Release, OpenHand",
    ]
    assert bench.run(world, f"Sequence: [{', '.join(steps)}]").root.status is Status.SUCCESS
    assert np.abs(world.snapshot().peg - Pose.at(0.4, -0.2)).max() < 0.004
    assert world.snapshot().hand_width == pytest.approx(0.08, abs=0.001)
