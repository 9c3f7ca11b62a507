"""No command, however wild, can hurt."""

import numpy as np
import pytest

from pegwright.cell import limits, panda
from pegwright.cell.pose import Pose


def run_wild(world, commands):
    """Checks the limits at every physics step."""
    engine, fastest = world.sim.engine, np.zeros(7)

    def watch(_):
        np.maximum(fastest, np.abs(engine.joint_speeds[0]), out=fastest)
        assert (
            (engine.joints > panda.PANDA.each("lowest"))
            & (engine.joints < panda.PANDA.each("highest"))
        ).all()

    world.sim.before_step = watch
    for command in commands:
        world.cell.move_by(*command)
        world.advance()
        tool = world.cell.tool.vector
        margin = np.array([0.015] * 3 + [0.12] * 3)
        assert (tool > limits.LOWEST - margin).all()
        assert (tool < limits.HIGHEST + margin).all()
        assert world.cell.tool_speed < 0.75
    assert (fastest < panda.PANDA.each("max_speed")).all()
    assert world.referee.peak_load < 40


@pytest.mark.parametrize("held", [False, True])
def test_diving_at_the_block_stays_under_the_force_limit(bench, engine, held):
    above = bench.hole @ Pose.at(0.004, 0.002, 0.3)
    world = bench.world(engine, **{"held" if held else "tool": above}, hand_width=0.01998)
    world.cell.limit_force(1e9)
    world.cell.set_stiffness(1e9, 1e9)
    run_wild(world, [(0, 0, -1e6, 0, 0, 0)] * 45)
    assert world.referee.peak_load > 15  # it did hit


def test_a_finger_that_lands_on_the_peg_stays_under_the_force_limit(bench, engine):
    peg = Pose.at(0.32, 0, 0)  # where the arm is heaviest
    world = bench.world(engine, peg=peg, tool=Pose.at(0.32, 0.025, 0.2), hand_width=0.045)
    run_wild(world, [(0, 0, -1, 0, 0, 0)] * 25)
    assert 20 < world.referee.peak_load < 36


@pytest.mark.parametrize("seed", range(3))
def test_random_lunges_keep_every_limit(bench, engine, seed):
    rng = np.random.default_rng(seed)
    world = bench.world(engine, held=Pose.at(0.5, 0.05, 0.06))
    lunges = rng.normal(size=(14, 6)) * 10.0 ** rng.integers(-2, 4, (14, 1)) - (0, 0, 0.02, 0, 0, 0)
    run_wild(world, np.repeat(lunges, rng.integers(1, 25, 14), axis=0))


@pytest.mark.parametrize("nonsense", [np.nan, np.inf, -np.inf])
def test_commands_that_are_not_numbers_move_nothing(bench, engine, nonsense):
    start = Pose.at(0.5, 0, 0.2)
    world = bench.world(engine, tool=start)
    world.cell.limit_force(nonsense)
    world.cell.set_stiffness(nonsense, nonsense)
    world.cell.set_hand(nonsense)
    run_wild(world, [(nonsense,) * 6] * 15)
    assert np.abs(world.cell.tool - start).max() < 0.005


def test_an_arm_that_hears_nothing_stops(bench):
    world = bench.world()
    run_wild(world, [(0.03, 0, 0, 0, 0, 0)] * 5)
    assert world.cell.tool_speed > 0.4
    bench.wait(world, 0.4)
    assert world.cell.tool_speed < 0.01
