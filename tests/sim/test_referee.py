import numpy as np
import pytest

from pegwright.cell.pose import Pose
from pegwright.sim import truth
from pegwright.sim.engine import HAND_ON_TABLE, PEG_ON_HOLE
from pegwright.sim.scene_file import load_scene


@pytest.mark.parametrize(
    ("in_hole", "expected"),
    [
        (Pose.at(z=-0.02), True),
        (Pose.at(0.0002, z=-0.0191), True),
        (Pose.at(z=-0.0189), False),
        (Pose.at(0.1, z=-0.02), False),  # as deep, but beside the block
        (Pose.at(z=-0.02, yaw=2.2), False),  # pins near the wrong bores
        (Pose.at(z=-0.0192, pitch=0.02), False),  # the back pins are 18.96 mm in
    ],
)
def test_seated_means_every_pin_within_a_millimetre_of_home(in_hole, expected):
    hole = Pose.at(0.5, 0.1, 0.025, yaw=0.2)
    assert truth.seated(load_scene("paper").part, (hole @ in_hole)[None], hole[None])[0] == expected


def test_force_is_averaged_over_any_50_ms(bench):
    world = bench.world()
    contacts, referee = world.sim.contacts, world.referee
    # 60 N for 25 ms, astride two control periods.
    contacts[-6:, 0, PEG_ON_HOLE] = 60
    referee.watch(0.05)
    contacts[:] = contacts[::-1].copy()
    referee.watch(0.1)
    assert referee.peak_force == pytest.approx(30)
    assert referee.safe
    contacts[:, 0, HAND_ON_TABLE] = 41
    referee.watch(0.15)
    assert not referee.safe


def test_a_seated_peg_is_not_let_go_until_the_hand_opens(bench):
    world = bench.world(held=bench.hole.raised(-0.02))
    bench.wait(world, 0.2)
    assert (world.referee.seated, world.referee.let_go) == (True, False)
    world.cell.set_hand(0.08)
    bench.wait(world, 0.2)
    assert (world.referee.seated, world.referee.let_go) == (True, True)


def test_insertion_is_timed_from_entry_until_seated(bench):
    world = bench.world(held=bench.hole.raised(0.01))
    bench.wait(world, 2, lambda: world.cell.move_by(z=-0.001))
    assert world.referee.insert_time == pytest.approx(0.019 / 0.02, abs=0.11)
    assert np.isfinite(world.referee.penetration)
