"""Every test runs on both engines, and reads the engine's true state."""

import numpy as np
import pytest

from pegwright.cell.pose import Pose
from pegwright.sim.engine import PEG_ON_HOLE

QUIET = "noise: {joint: 0, force: 0, torque: 0}"


def depth_mm(world):
    return 1000 * (world.snapshot().hole - world.snapshot().peg)[2]


def press(bench, world, seconds, wiggle=0.0):
    """With the arm's 20 N and 10 N more from outside."""
    world.sim.engine.push_peg(np.array([[0, 0, -10.0]]))
    start = world.cell.tool.vector

    def push():
        swing = wiggle * np.array([np.sin(9 * world.time), np.sin(13 * world.time)])
        world.cell.move_by(*start[:2] + swing - world.cell.batch.now.reference[0, :2], z=-0.002)

    bench.wait(world, seconds, push)
    return world.sim.contacts[:, 0, PEG_ON_HOLE].mean()


def test_a_peg_that_fits_goes_in(bench, engine):
    world = bench.world(engine, held=bench.hole.raised(0.002))
    press(bench, world, 1.5)
    assert depth_mm(world) == pytest.approx(20, abs=0.1)


@pytest.mark.parametrize("wiggle", [0, 0.0004])
def test_pins_a_tenth_of_a_millimetre_too_large_never_go_in(bench, engine, wiggle):
    world = bench.world(
        engine, "part: {clearance_mm: -0.1}", held=bench.hole.raised(0.002), hole_friction=0.15
    )
    press(bench, world, 3, wiggle)
    assert depth_mm(world) < 1  # the chamfer lets them sink by 0.45 mm


@pytest.mark.parametrize("bearing", np.radians([0, 75, 150, 225]))
def test_a_peg_pressed_with_30_newtons_3_mm_off_the_bores_stays_out(bench, engine, bearing):
    off = bench.hole @ Pose.at(0.003 * np.cos(bearing), 0.003 * np.sin(bearing), 0.001)
    world = bench.world(engine, held=off)
    assert press(bench, world, 1.5) == pytest.approx(30, abs=1.5)
    assert depth_mm(world) < 0.1


@pytest.mark.parametrize(
    ("scene", "clearance", "tolerance"),
    [("paper", 0.5, 0.05), ("tight", 0.1, 0.02), ("square", 0.5, 0.05), ("triangle", 0.5, 0.05)],
)
def test_the_real_clearance_is_the_stated_one(bench, engine, scene, clearance, tolerance):
    seated = bench.hole.raised(-0.02)
    world = bench.world(engine, extends=scene, peg=seated, hole_friction=0.02)
    for bearing in np.radians([0, 45, 90, 135]):
        direction, ends = np.array([np.cos(bearing), np.sin(bearing), 0]), []
        for side in (1, -1):
            world.sim.engine.push_peg((side * 2 * direction + (0, 0, -8))[None])
            bench.wait(world, 0.25)
            ends.append(world.snapshot().peg.position @ direction)
        assert 1000 * (ends[0] - ends[1]) == pytest.approx(clearance, abs=tolerance)


def test_a_known_load_reads_right_on_the_wrench(bench, engine):
    world = bench.world(engine, QUIET, held=Pose.at(0.5, 0, 0.15, yaw=0.4), peg_mass=0.3)
    world.sim.engine.push_peg(np.array([[4.0, -3.0, 0.0]]))
    bench.wait(world, 1.5)
    assert world.cell.wrench.force == pytest.approx([4, -3, -0.3 * 9.81], abs=0.05)
    # The push acts 46 mm below the tool point.
    assert world.cell.wrench.torque == pytest.approx([-3 * 0.046, -4 * 0.046, 0], abs=0.01)


def test_an_empty_tilted_hand_reads_no_wrench(bench, engine):
    world = bench.world(engine, QUIET, tool=Pose.at(0.5, 0, 0.3, 0.25, -0.25, 0.5))
    bench.wait(world, 0.5)
    assert world.cell.wrench.force == pytest.approx([0, 0, 0], abs=0.03)
    assert world.cell.wrench.torque == pytest.approx([0, 0, 0], abs=0.005)


def test_the_arm_holds_still_under_gravity(bench, engine):
    start = Pose.at(0.68, 0.15, 0.2)
    world = bench.world(engine, tool=start)
    bench.wait(world, 2)
    assert np.abs(world.cell.tool - start).max() < 0.0005


@pytest.mark.parametrize(("stiffness", "axis"), [(3000, 0), (1000, 1), (500, 2)])
def test_the_arm_has_the_commanded_stiffness(bench, engine, stiffness, axis):
    world = bench.world(engine, QUIET, held=Pose.at(0.5, 0, 0.15))
    world.cell.set_stiffness(stiffness, 40)
    bench.wait(world, 1)
    before = world.cell.tool
    world.sim.engine.push_peg(6 * np.eye(3)[axis][None])
    bench.wait(world, 1.5)
    moved = world.cell.tool - before
    assert moved[axis] == pytest.approx(6 / stiffness, rel=0.03)
    if axis == 0:
        assert moved[4] == pytest.approx(-6 * 0.046 / 40, rel=0.05)


def test_an_open_hand_drops_the_peg(bench, engine):
    world = bench.world(engine, held=Pose.at(0.45, -0.1, 0.1))
    bench.wait(world, 0.5)
    assert world.snapshot().peg.position[2] == pytest.approx(0.1, abs=0.001)
    world.cell.set_hand(0.08)
    bench.wait(world, 1)
    assert world.snapshot().peg.position[2] < 0.05
    assert not world.cell.holding


def test_friction_alone_holds_the_peg(bench, engine):
    # Two pads of 60 N at a friction of 0.1 carry 12 N.
    heights = []
    for pull in (7.0, 13.0):
        world = bench.world(engine, held=Pose.at(0.45, -0.1, 0.1), finger_friction=0.1)
        bench.wait(world, 0.2)
        world.sim.engine.push_peg(np.array([[0, 0, -pull]]))
        bench.wait(world, 0.5)
        heights.append(world.snapshot().peg.position[2])
    assert heights[0] > 0.09
    assert heights[1] < 0.05


def test_the_fingers_close_at_50_mm_a_second(bench, engine):
    world = bench.world(engine)
    world.cell.set_hand(0)
    bench.wait(world, 0.5)
    assert world.cell.hand_width == pytest.approx(0.03, abs=0.001)
