"""A sensor or a skill that fails leaves the arm at rest, under the force limit."""

from functools import cache

import numpy as np
import pytest

from pegwright.cell.pose import Pose
from pegwright.skills import Skill
from pegwright.trees import NodeError, Status

LOST = {"read_joints": "encoders lost", "read_wrench": "force sensor lost"}


@pytest.mark.parametrize("gain", [1, np.nan], ids=["frozen", "NaN"])
@pytest.mark.parametrize("sensor", LOST)
@pytest.mark.parametrize(("height", "seconds"), [(0.25, 0.2), (0.01, 0.6)], ids=["dive", "press"])
def test_a_lost_sensor_stops_the_arm_and_fails_the_skill(
    bench, engine, sensor, gain, height, seconds
):
    world = bench.world(engine, held=bench.hole @ Pose.at(0.004, 0.002, height))
    tree = bench.tree(world, 'MoveTo: {pose: "{hole}", cause: "{why}"}')
    bench.wait(world, seconds, tree.tick)
    assert tree.root.status is Status.RUNNING
    last = cache(getattr(world.sim, sensor))
    setattr(world.sim, sensor, lambda: gain * np.array(last()))
    bench.wait(world, 0.6, tree.tick)
    assert (tree.root.status, tree.blackboard["why"]) == (Status.FAILURE, LOST[sensor])
    stopped = world.snapshot().peg
    bench.wait(world, 0.5, lambda: (world.cell.move_by(z=-0.01), world.cell.set_hand(0.08)))
    assert np.abs(world.snapshot().peg - stopped).max() < 0.001
    assert world.referee.peak_load < 40
    assert world.sim.contacts[..., 0].mean() < 5


def test_a_tracker_that_gives_nan_is_not_believed(bench):
    world = bench.world()
    world.cell.tracker.read = lambda _: Pose(np.full(6, np.nan))
    tree = bench.run(world, 'LocateHole: {pose: "{found}", timeout: 0.3, cause: "{why}"}')
    assert tree.blackboard["why"] == "not seen"


class Swing(Skill):
    """Rolls the hand as it rises, which swings the elbow out, and then raises."""

    def run(self):
        for _ in range(5):
            self.cell.move_by(z=0.01, roll=0.04)
            yield
        raise ZeroDivisionError


@pytest.mark.parametrize("ending", ["raises", "closed", "sensor"])
def test_every_joint_is_still_soon_after_a_fault_in_full_swing(bench, ending):
    world = bench.world("mujoco", tool=Pose.at(0.35, 0.1, 0.1))
    tree = bench.tree(world, "Swing", [Swing])
    bench.wait(world, 0.25, tree.tick)
    if ending == "raises":
        with pytest.raises(NodeError):
            tree.tick()
    elif ending == "closed":
        tree.close()
    else:
        world.sim.read_hand = lambda: np.full(1, np.nan)
    bench.wait(world, 0.8)
    assert np.abs(world.sim.engine.joint_speeds).max() < 0.02


def test_a_parked_arm_moves_again_and_rights_its_elbow(bench):
    world = bench.world("mujoco", tool=Pose.at(0.35, 0.1, 0.1))
    with bench.tree(world, "Swing", [Swing]) as tree:
        bench.wait(world, 0.25, tree.tick)
    bench.wait(world, 0.5)
    assert bench.run(world, "Home").root.status is Status.SUCCESS
    bench.wait(world, 4)
    assert world.snapshot().joints == pytest.approx(world.scene.arm.home, abs=0.02)


def test_the_brakes_do_not_creep_under_a_load(bench):
    world = bench.world(held=Pose.at(0.5, 0, 0.2))
    world.sim.read_joints = lambda: np.full((2, 1, 7), np.nan)
    world.sim.engine.push_peg(np.array([[0, 0, -30.0]]))
    bench.wait(world, 1.5)
    assert world.snapshot().peg.position == pytest.approx([0.5, 0, 0.2], abs=0.002)


@pytest.mark.parametrize(("wanted", "reached"), [(0.08, 0.05), (0.0, 0.03)])
def test_fingers_that_are_on_their_way_stop_at_a_fault(bench, wanted, reached):
    world = bench.world("mujoco", hand_width=0.04)
    world.cell.set_hand(wanted)
    world.advance()
    world.sim.read_hand = lambda: np.full(1, np.nan)
    bench.wait(world, 0.6)
    # The loss shows after the second period, and each takes the pads 5 mm.
    assert world.snapshot().hand_width == pytest.approx(reached, abs=0.001)


def test_a_squeeze_on_something_other_than_the_handle_outlasts_a_fault(bench):
    world = bench.world(peg=Pose.at(0.45, -0.1, yaw=np.pi / 2), tool=bench.peg.raised(0.046))
    bench.run(world, "Sequence: [CloseHand, MoveBy: {z: 30 mm}]")
    assert not world.cell.holding  # it has the handle by its 30 mm side
    world.sim.read_hand = lambda: np.full(1, np.nan)
    speeds, drive = [], world.sim.drive_fingers
    world.sim.drive_fingers = lambda asked: (speeds.append(asked[0]), drive(asked))
    bench.wait(world, 0.3)
    assert speeds[-1] == -0.05
    assert world.snapshot().peg.position[2] == pytest.approx(0.03, abs=0.003)
