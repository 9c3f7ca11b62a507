"""A sensor that fails leaves the arm at rest, under the force limit."""

from functools import cache

import numpy as np
import pytest

from pegwright.cell.pose import Pose
from pegwright.trees import Status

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
