"""The guarded move, the force-control laws and the four scripted insertions, against the truth."""

import numpy as np
import pytest

from pegwright.cell.pose import Pose
from pegwright.runs import run_episode
from pegwright.sim.engine import PEG_ON_HOLE
from pegwright.sim.scene_file import load_scene
from pegwright.sim.simulation import Simulation
from pegwright.skills.compliant import laws
from pegwright.skills.compliant.spiral_search import spiral
from pegwright.training.tasks.insert import InsertTask
from pegwright.trees import Status, TreeError

MM = 1e-3
LEAVES = ["ImpedanceInsert", "PidInsert", "SpiralInsert", "TiltInsert"]


def hovering(bench, believed=None, engine="mujoco", **options):
    world = bench.world(engine, held=(believed or bench.hole).raised(7 * MM), **options)
    bench.wait(world, 0.15)
    return world


def insert(bench, world, leaf, believed=None, ports=""):
    node = f'{leaf}: {{hole: "{{hole}}", cause: "{{why}}", {ports}}}'
    tree = bench.run(world, node, hole=believed or bench.hole)
    return "seated" if tree.root.status is Status.SUCCESS else tree.blackboard["why"]


def true_force(world):
    return world.sim.contacts[:, 0, PEG_ON_HOLE].mean()


def test_a_guarded_move_stops_gently_on_the_block_despite_the_sensors_bias(bench, engine):
    world = hovering(bench, bench.hole @ Pose.at(x=4 * MM), engine, force_bias=(0, 0, 4))
    tree = bench.run(world, 'MoveToContact: {z: -30 mm, contact: "{at}"}')
    # The block is 25 mm high, and the tool 46 mm above the pin tips.
    assert tree.blackboard["at"].position[2] == pytest.approx(71 * MM, abs=0.4 * MM)
    assert world.referee.peak_force < 10


def test_a_guarded_move_that_meets_nothing_says_so_and_goes_no_further(bench):
    world = bench.world("mujoco")
    start = world.cell.tool.position
    tree = bench.run(world, 'MoveToContact: {y: 10 mm, cause: "{why}"}')
    assert tree.blackboard["why"] == "missed"
    assert world.cell.tool.position - start == pytest.approx([0, 10 * MM, 0], abs=MM)


def test_a_guarded_move_ends_at_the_edge_of_the_workspace(bench):
    world = bench.world("mujoco", tool=Pose.at(0.5, 0.295, 0.2))
    tree = bench.run(world, 'MoveToContact: {y: 1 m, cause: "{why}"}')
    assert tree.blackboard["why"] == "out of reach"


def test_a_guarded_move_without_a_direction_is_refused_at_load(bench):
    with pytest.raises(TreeError, match="nowhere to go"):
        bench.tree(bench.world("mujoco"), "MoveToContact")


@pytest.mark.parametrize("leaf", ["ImpedanceInsert", "PidInsert"])
@pytest.mark.parametrize("press", [3, 6])
def test_the_block_feels_the_press_that_was_asked_for(bench, leaf, press):
    believed = bench.hole @ Pose.at(x=4 * MM)
    world, forces = hovering(bench, believed), []
    node = f'{leaf}: {{hole: "{{hole}}", press: {press}, dither: 0}}'
    tree = bench.tree(world, node, hole=believed)
    bench.wait(world, 2.5, lambda: (tree.tick(), forces.append(true_force(world))))
    assert np.mean(forces[-15:]) == pytest.approx(press, abs=0.6)


def test_only_the_force_loop_makes_up_for_an_arm_that_is_softer_than_it_says(bench):
    believed, pressed = bench.hole @ Pose.at(x=4 * MM), {}
    for leaf in ("ImpedanceInsert", "PidInsert"):
        world = hovering(bench, believed, gain_error=0.6)
        insert(bench, world, leaf, believed, "press: 4, dither: 0, timeout: 2.5")
        pressed[leaf] = true_force(world)
    assert pressed["ImpedanceInsert"] == pytest.approx(0.6 * 4, abs=0.4)
    assert pressed["PidInsert"] == pytest.approx(4, abs=1.0)  # the tare and the loop are noisy


@pytest.mark.parametrize("height", [0.0, 0.046])
def test_the_spring_pulls_through_the_centre_of_compliance(bench, height):
    batch = hovering(bench).cell.batch
    aim = Pose(batch.now.peg[0] + (2 * MM, 0, -27 * MM, 0, 0, 0))
    compliance = laws.Compliance(press=0, stiffness=1000, centre=(0, 0, height))
    wrench = laws.wanted_wrench(batch, batch.now, aim, compliance)[0]
    # 2 N along x, acting (46 mm - height) below the tool point.
    assert wrench == pytest.approx([2, 0, 0, 0, -2 * (0.046 - height), 0], abs=0.002)


@pytest.mark.parametrize("law", ["impedance", "pid"])
def test_a_law_seats_a_batch_of_pegs_each_in_its_own_hole(law):
    with Simulation(load_scene("paper"), np.random.default_rng(0), "mujoco", cells=3) as sim:
        task, ids, cells = InsertTask(sim, 3), np.arange(3), sim.cells
        setup = task.draw(ids)
        task.start_holding(ids, setup, setup.hole.raised(5 * MM))
        cells.command.stiffness[:], cells.command.max_force[:] = laws.ARM_STIFFNESS, 7
        seat, tare = setup.hole.raised(-20 * MM), laws.hanging_wrench(cells)
        for _ in range(40):
            cells.command.motion[:] = (
                laws.pid_motion(cells, seat, laws.Compliance(), laws.Pid(), tare)
                if law == "pid"
                else laws.impedance_motion(cells, seat, laws.Compliance())
            )
            sim.advance()
        assert sim.peg.position == pytest.approx(seat.position, abs=0.5 * MM)


def test_a_spiral_passes_within_half_a_pitch_of_every_point_at_its_speed():
    path = np.array(list(spiral(pitch=MM, radius=6 * MM, speed=0.004)))
    points = np.random.default_rng(0).uniform(-3.5 * MM, 3.5 * MM, (200, 1, 2))
    assert np.linalg.norm(points - path, axis=2).min(1).max() < 0.52 * MM
    assert np.linalg.norm(np.diff(path[50:], axis=0), axis=1) == pytest.approx(0.2 * MM, rel=0.02)


@pytest.mark.parametrize("leaf", LEAVES)
def test_a_close_fit_is_seated_from_within_the_chamfer(bench, leaf):
    believed = bench.hole @ Pose.at(0.3 * MM, -0.2 * MM)
    world = hovering(bench, believed, changes="part: {clearance_mm: 0.1}")
    assert insert(bench, world, leaf, believed) == "seated"
    assert world.referee.seated
    assert world.referee.safe


@pytest.mark.parametrize("leaf", ["SpiralInsert", "TiltInsert"])
@pytest.mark.parametrize("error", [(3, 2), (0, -4.5)])
def test_a_search_finds_bores_that_are_millimetres_off(bench, leaf, error):
    believed = bench.hole @ Pose.at(*np.multiply(error, MM), yaw=0.01)
    world = hovering(bench, believed)
    assert insert(bench, world, leaf, believed) == "seated"
    assert world.referee.seated


def test_the_yaw_sweep_finds_bores_that_are_turned(bench):
    believed = bench.hole @ Pose.at(yaw=-0.07)  # each pin is 1.3 mm off its bore
    ports = "radius: 1 mm, speed: 2 mm/s, yaw_stiffness: 20, sweep_period: 2, timeout: 4, sweep: "
    for sweep, outcome in ((0, "missed"), (0.08, "seated")):
        world = hovering(bench, believed)
        assert insert(bench, world, "SpiralInsert", believed, f"{ports}{sweep}") == outcome


def test_tilting_moves_the_same_whatever_the_force_sensor_reads(bench):
    believed, poses = bench.hole @ Pose.at(2 * MM, 2 * MM), []
    for bias in ((0, 0, 0), (4, -4, -3)):
        world = hovering(bench, believed, force_bias=bias)
        insert(bench, world, "TiltInsert", believed, "timeout: 2")
        poses.append(world.sim.peg.vector[0])
    assert poses[0][2] < 24 * MM
    assert (poses[0] == poses[1]).all()


@pytest.mark.parametrize("leaf", LEAVES)
def test_pins_that_are_too_large_are_never_called_seated(bench, leaf):
    world = hovering(bench, changes="part: {clearance_mm: -0.6}")
    assert insert(bench, world, leaf, ports="timeout: 3") == "missed"
    assert not world.referee.seated


@pytest.mark.parametrize("leaf", LEAVES)
def test_an_empty_hand_is_a_dropped_peg(bench, leaf):
    assert insert(bench, bench.world("mujoco"), leaf) == "dropped"


def test_pins_that_are_part_way_in_when_time_runs_out_are_jammed(bench):
    assert insert(bench, hovering(bench), "ImpedanceInsert", ports="timeout: 0.5") == "jammed"


def test_a_hole_that_is_not_there_is_missed(bench):
    believed = bench.hole @ Pose.at(y=0.1, z=0.02)
    world = hovering(bench, believed)
    assert insert(bench, world, "ImpedanceInsert", believed) == "missed"
    assert world.time < 3


@pytest.mark.parametrize("strategy", ["impedance", "pid", "spiral", "tilt"])
def test_the_shipped_tree_assembles(strategy):
    assert run_episode(f"assemble-{strategy}", "paper", seed=1).success
