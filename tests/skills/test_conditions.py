"""The conditions against the truth, both ways."""

import pytest

from pegwright.cell.pose import Pose
from pegwright.runs.agreement import Agreement
from pegwright.runs.episode import Experiment, Runner
from pegwright.trees import Status

ALIGNED, INSERTED = 'PegAligned: {hole: "{hole}"}', 'PegInserted: {hole: "{hole}"}'


def holds(bench, world, condition, **values):
    return bench.run(world, condition, **values).root.status is Status.SUCCESS


def test_conditions_agree_with_the_truth_through_whole_episodes():
    runner, agreement = Runner(Experiment("assemble", "camera")), Agreement()
    for seed in range(4):
        assert runner.run(seed, [agreement]).success
    for name, counts in agreement.counts().items():
        assert counts[True, True] > 3, name
        assert counts[False, False] > 20, name
        assert counts[True, False] + counts[False, True] <= 0.01 * counts.total(), name


def test_a_hand_closed_on_nothing_holds_no_peg(bench):
    world = bench.world()
    tree = bench.tree(world, "PegHeld")
    world.cell.set_hand(0)
    seen = []
    bench.wait(world, 1.2, lambda: seen.append(tree.tick_until_quiet()))
    assert set(seen) == {Status.FAILURE}


def test_a_peg_pulled_out_of_the_hand_is_neither_held_nor_lifted(bench):
    world = bench.world(held=Pose.at(0.45, -0.1, 0.1), finger_friction=0.01)
    bench.wait(world, 0.5)
    assert world.snapshot().peg.position[2] < 0.05
    assert not holds(bench, world, "PegHeld")
    assert not holds(bench, world, "PegLifted")


@pytest.mark.parametrize(
    ("offset", "expected"),
    [
        (Pose.at(0.0005, 0, 0.008), True),
        (Pose.at(0.003, 0, 0.008), False),
        (Pose.at(0, 0, 0.008, yaw=0.05), False),
        (Pose.at(0, 0, 0.06), False),
    ],
)
def test_aligned_means_in_line_and_near(bench, offset, expected):
    world = bench.world(held=bench.hole @ offset)
    bench.wait(world, 0.3)
    assert holds(bench, world, ALIGNED) == expected


def test_a_peg_pressed_on_the_block_is_not_inserted(bench):
    world = bench.world(held=bench.hole @ Pose.at(0.003, 0, 0.002))
    bench.wait(world, 1, lambda: world.cell.move_by(z=-0.001))
    assert not holds(bench, world, INSERTED)


def test_a_peg_at_the_right_depth_where_there_is_no_hole_is_not_inserted(bench):
    imagined = Pose.at(0.45, -0.1, 0.025)
    world = bench.world(held=imagined.raised(0.002))
    tree, seen = bench.tree(world, INSERTED, hole=imagined), set()

    def sink():
        world.cell.move_by(z=-0.0002)
        seen.add(tree.tick_until_quiet())

    bench.wait(world, 8, sink)
    assert world.snapshot().peg.position[2] < 0.0002  # it went all the way to the table
    assert seen == {Status.FAILURE}


def test_a_seated_peg_stays_inserted_when_let_go_and_not_when_drawn_out(bench):
    for afterwards, expected in (("Release", True), ("MoveBy: {z: 4 mm}", False)):
        world = bench.world(held=bench.hole.raised(0.002))
        bench.wait(world, 1.2, lambda world=world: world.cell.move_by(z=-0.0015))
        assert holds(bench, world, INSERTED)
        bench.run(world, afterwards)
        assert holds(bench, world, INSERTED) == expected == world.referee.seated


def test_a_peg_that_was_drawn_out_must_be_felt_to_seat_again(bench):
    world = bench.world("mujoco", "part: {clearance_mm: 2}", held=bench.hole.raised(0.002))
    steps = """Sequence:
      - Insert: {hole: "{hole}"}
      - MoveBy: {z: 6 mm, speed: 0.02}"""
    assert bench.run(world, steps).root.status is Status.SUCCESS
    hovering = bench.hole.raised(-0.0197) @ world.cell.batch.tool_from_peg[0].inverse()
    bench.wait(world, 1, lambda: world.cell.move_towards(hovering, 0.01))
    assert world.sim.contacts[..., 0].max() == 0
    assert bench.run(world, 'PegInserted: {hole: "{hole}"}').root.status is Status.FAILURE
