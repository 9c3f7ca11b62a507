from dataclasses import replace

import numpy as np
import pytest

from pegwright.cell import panda
from pegwright.cell.camera import Camera, Window
from pegwright.cell.pose import Pose
from pegwright.sim.renderer import shared_renderer
from pegwright.sim.stage import Light
from pegwright.sim.world import World


@pytest.mark.parametrize("window", [Window(700, 300, 240, 200), Window(203, 5, 220, 170, 4)])
def test_a_window_has_the_pixels_of_the_whole_frame(bench, window):
    world = bench.world(extends="camera", tool=Pose.at(0.55, 0.05, 0.12))
    renderer, camera = shared_renderer(world.scene), world.scene.camera
    whole = renderer.picture(world.snapshot(), camera, camera.frame, Light())
    part = renderer.picture(world.snapshot(), camera, window, Light())
    left, top, columns, rows, step = window
    differs = (whole[top::step, left::step][:rows, :columns] != part).any(2)
    assert part.std() > 20
    assert differs.mean() < 0.01  # single precision rounds some of the arm's shading otherwise


def test_a_bore_appears_where_the_cameras_model_projects_it(bench):
    world = bench.world(changes="noise: {pixel: 0}", extends="camera")
    u, v, depth = world.scene.camera.projection @ [*bench.hole.apply((0.018, 0, -0.0003)), 1]
    window = Window(round(u / depth) - 15, round(v / depth) - 15, 31, 31)
    blue = world.cell.feed.picture(window)[..., 2]
    rows, columns = np.nonzero(blue < 0.5 * blue[0, 0])
    seen = columns.mean() + window.left, rows.mean() + window.top
    assert seen == pytest.approx((u / depth, v / depth), abs=0.5)


def test_the_arm_is_drawn_whole_at_home(bench):
    world, renderer = bench.world(), shared_renderer(bench.world().scene)
    side = Camera(
        position=(0, -2, 0.7), looks_at=(0, 0, 0.7), vertical_view_deg=5, width=64, height=64
    )
    # The middle of the forearm is there, at home and a hair away from it.
    for nudge in (0, 1e-3):
        state = replace(world.snapshot(), joints=panda.PANDA.home + nudge)
        assert renderer.picture(state, side, side.frame, Light())[32, 32].max() < 255


def test_sensors_have_the_benchmarks_noise(bench):
    world = bench.world("mujoco")
    rows = []

    def note():
        tracked = world.cell.tracker.read("hole") - bench.hole
        joint = world.cell.joints[0] - world.snapshot().joints[0]
        rows.append(
            [world.cell.wrench.force[0], world.cell.wrench.torque[2], joint, *tracked[[0, 5]]]
        )

    bench.wait(world, 30, note)
    assert np.std(rows, axis=0) == pytest.approx(
        [0.5, 0.02, 5e-5, 5e-4, np.radians(0.25)], rel=0.12
    )
    table = bench.world(extends="camera").cell.feed.picture(Window(1100, 600, 60, 60))
    assert table[..., 0].std() == pytest.approx(2, rel=0.1)


def test_a_scene_gives_the_tracker_or_the_camera_never_both(bench):
    assert bench.world(extends="paper").cell.feed is None
    assert bench.world(extends="camera").cell.tracker is None


def test_the_blind_tracker_is_off_by_up_to_5_mm(bench):
    scene = bench.world(changes="noise: {tracker_mm: 0, tracker_deg: 0}", extends="blind").scene
    errors = []
    for seed in range(30):
        world = World(scene, seed, "mujoco")
        errors.append(world.cell.tracker.read("hole") - world.snapshot().hole)
    lengths = np.linalg.norm(np.array(errors)[:, :2], axis=1)
    assert lengths.min() < 0.001
    assert 0.004 < lengths.max() <= 0.005


@pytest.mark.parametrize(
    ("mishap", "part", "least", "most"),
    [("hole_slides", "hole", 0.01, 0.03), ("peg_slides", "peg", 0.0195, 0.0305)],
)
def test_a_disturbance_moves_the_part_as_far_as_stated(bench, engine, mishap, part, least, most):
    start = (
        {"held": Pose.at(0.45, -0.1, 0.05)} if part == "hole" else {"tool": Pose.at(0.45, 0, 0.2)}
    )
    world = bench.world(engine, f"disturbances: [{mishap}]", **start)
    bench.wait(world, 0.8)
    moved = getattr(world.snapshot(), part) - getattr(bench, part)
    assert least <= np.hypot(*moved[:2]) <= most
    assert np.abs(moved[2:5]).max() < 0.001


def test_a_blackout_lasts_a_second(bench):
    world, window = (
        bench.world(changes="disturbances: [blackout]", extends="camera"),
        Window(0, 600, 9, 9),
    )
    bench.wait(world, 0.95)
    assert world.cell.feed.picture(window).mean() < 2
    world.advance()
    assert world.cell.feed.picture(window).mean() > 80
