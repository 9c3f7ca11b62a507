"""What every skill can count on."""

import numpy as np
import pytest

from pegwright.cell.pose import Pose
from pegwright.runs import run_episode
from pegwright.sim.engine import HAND_ON_HOLE, PEG_ON_HOLE
from pegwright.skills import Failed, Metres, Newtons, Skill, Steps
from pegwright.trees import NodeError, Out, Status


class TouchDown(Skill):
    """Lowers the tool until it meets something."""

    force: Newtons = 5.0
    floor: Metres = 0.01
    height: Out[Metres]

    def run(self) -> Steps:
        while self.cell.wrench.force[2] < self.force:
            if self.cell.tool.position[2] < self.floor:
                raise Failed("missed")
            self.cell.move_by(z=-0.001)
            yield
        self.height = self.cell.tool.position[2]


class Slide(Skill):
    y: Metres

    def run(self) -> Steps:
        while True:
            self.cell.move_by(y=self.y)
            yield


class Faulty(Skill):
    def run(self) -> Steps:
        self.cell.move_by(x=0.03)
        raise ZeroDivisionError("oops")
        yield


def test_a_users_skill_feels_the_block_and_reports_its_height(bench):
    world = bench.world(tool=bench.hole.raised(0.02), hand_width=0.02)
    tree = bench.run(world, 'TouchDown: {height: "{h}"}', [TouchDown])
    # The fingertips are 9.25 mm below the tool point.
    assert tree.blackboard["h"] == pytest.approx(0.025 + 0.00925, abs=0.0003)
    bench.wait(world, 0.3)
    assert world.sim.contacts[:, 0, HAND_ON_HOLE].mean() < 0.5


def test_the_fingertips_can_reach_the_table(bench):
    world = bench.world(tool=Pose.at(0.4, 0.1, 0.03))
    tree = bench.run(world, 'TouchDown: {floor: 0, height: "{h}"}', [TouchDown])
    assert tree.blackboard["h"] == pytest.approx(0.00925, abs=0.0003)


def test_a_failure_carries_its_cause_to_the_episode(bench):
    tree = bench.write("probe.yaml", "trees: {Probe: {TouchDown: {floor: 47 cm}}}")
    episode = run_episode(tree, scene="paper", seed=1, nodes=[TouchDown])
    assert (episode.status, episode.cause, episode.success) == ("FAILURE", "missed", False)


def test_a_skill_times_out_by_the_simulated_clock(bench):
    world = bench.world()
    tree = bench.run(world, 'Slide: {y: 0, timeout: 0.3, cause: "{why}"}', [Slide])
    assert (tree.root.status, tree.blackboard["why"]) == (Status.FAILURE, "timed out")
    assert world.time == pytest.approx(0.3)


def test_halting_a_skill_releases_its_push(bench):
    world = bench.world(held=bench.hole @ Pose.at(0.003, 0, 0.002))
    tree = bench.tree(world, "TouchDown: {force: 100}", [TouchDown])
    bench.wait(world, 1, tree.tick)
    assert world.sim.contacts[:, 0, PEG_ON_HOLE].mean() > 15
    tree.halt()
    bench.wait(world, 0.2)
    assert world.sim.contacts[:, 0, PEG_ON_HOLE].mean() < 0.5
    assert world.cell.holding


def test_a_halted_skill_does_not_undo_its_successors_command(bench):
    world = bench.world()
    root = "ReactiveFallback: [Slide: {y: 0.002, _failureIf: '!go'}, Slide: {y: -0.001}]"
    tree = bench.tree(world, root, [Slide], go=False)
    bench.wait(world, 0.2, tree.tick)
    tree.blackboard["go"] = True
    tree.tick()
    assert world.cell.batch.command.motion[0, 1] == 0.002


def test_a_skill_takes_one_step_a_period_however_often_it_is_ticked(bench):
    world = bench.world(tool=Pose.at(0.5, 0, 0.2))
    steps = []

    class Count(Skill):
        def run(self):
            while True:
                steps.append(self.clock())
                yield

    tree = bench.tree(world, "Count", [Count])
    bench.wait(world, 0.15, lambda: (tree.tick(), tree.tick()))
    assert steps == pytest.approx([0, 0.05, 0.1])


def test_a_skill_that_raises_stops_the_arm_and_is_named(bench):
    world = bench.world()
    start = world.cell.tool
    with pytest.raises(NodeError, match=r"tree.yaml:3: Faulty raised ZeroDivisionError"):
        bench.run(world, "Faulty", [Faulty])
    bench.wait(world, 0.3)
    assert np.abs(world.cell.tool - start).max() < 0.001
