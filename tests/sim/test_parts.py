"""Users' own parts: polygons, holders and kits."""

from pathlib import Path

import numpy as np
import pytest
import shapely

from pegwright.cell.pose import Pose
from pegwright.errors import InputError
from pegwright.runs import run_episode
from pegwright.runs.recording import read_recording
from pegwright.runs.recording.messages import State
from pegwright.sim import shapes
from pegwright.sim.bores import hole_wedges
from pegwright.sim.scene_file import load_scene
from pegwright.sim.setup import draw_setup

EXAMPLES = Path(__file__).parents[2] / "examples" / "parts"
STAR = np.exp(1j * np.arange(10) * np.pi / 5) * np.tile([12, 6], 5)
POLYGONS = {
    "blade": [[-4, -1], [4, -1], [4, 1], [-4, 1]],
    "clockwise spike": [[-5, 3], [12, 0], [-5, -3]],
    "L": [[-6, -6], [6, -6], [6, -2], [-2, -2], [-2, 6], [-6, 6]],
    "U": [[-8, -8], [8, -8], [8, 8], [3, 8], [3, -3], [-3, -3], [-3, 8], [-8, 8]],
    "hook": [[0, -8], [8, -8], [8, -4], [4, -4], [4, 0], [8, 0], [8, 4], [-4, 4], [-4, 0], [0, 0]],
    "star": np.column_stack([STAR.real, STAR.imag]).round(3).tolist(),
}


def polygon(corners):
    return f"part:\n  pins:\n    - {{shape: polygon, at_mm: [0, 0], corners_mm: {corners}}}\n"


def footprint(hulls):
    return shapely.union_all([shapely.MultiPoint(h[:, :2] * 1000).convex_hull for h in hulls])


@pytest.mark.parametrize("corners", POLYGONS.values(), ids=POLYGONS)
def test_a_polygons_bore_is_its_outline_grown_by_half_the_clearance(bench, corners):
    part = load_scene(bench.write("s.yaml", f"extends: paper\n{polygon(corners)}")).part
    pin, block = shapely.Polygon(corners), footprint(hole_wedges(part))
    assert footprint(shapes.pin_hulls(part, part.pins[0])).symmetric_difference(pin).area < 1e-3
    assert block.distance(pin) == pytest.approx(0.25, abs=1e-3)
    solid = shapely.box(-40, -30, 40, 30) - pin.buffer(0.25 * 1.11)
    assert (solid - block).area < 0.05


@pytest.mark.parametrize(("turn", "depth"), [(0, 20), (0.3, 0)])
def test_an_l_shaped_pin_goes_in_only_the_right_way_round(bench, engine, turn, depth):
    world = bench.world(
        engine, polygon(POLYGONS["L"]), held=bench.hole @ Pose.at(z=0.002, yaw=turn)
    )
    bench.wait(world, 0.9, lambda: world.cell.move_by(z=-0.002))
    assert 1000 * (bench.hole - world.snapshot().peg)[2] == pytest.approx(depth, abs=0.7)


@pytest.mark.parametrize(("aside", "stands"), [(0, True), (0.1, False)])
def test_a_tilted_single_pin_stands_only_in_its_holder(bench, engine, aside, stands):
    leaning = bench.peg @ Pose.at(z=0.006, roll=0.2)
    holder = bench.peg @ Pose.at(aside)
    world = bench.world(engine, extends=EXAMPLES / "single_pin.yaml", peg=leaning, holder=holder)
    bench.wait(world, 0.8)
    assert (np.abs(world.snapshot().peg.rpy[:2]).max() < 0.01) == stands


@pytest.mark.parametrize("example", sorted(EXAMPLES.glob("*.yaml")), ids=lambda path: path.stem)
def test_the_example_parts_assemble(example):
    assert run_episode("assemble", example, seed=1).success


def test_large_parts_stand_further_apart(bench):
    pins = "[{shape: round, size_mm: 20, at_mm: [60, 60]}]"
    scene = load_scene(bench.write("s.yaml", f"extends: paper\npart: {{pins: {pins}}}"))
    setup = draw_setup(scene, 200, np.random.default_rng(0))
    corner_to_corner = (np.hypot(*scene.part.plate[:2]) + np.hypot(*scene.part.block[:2])) / 2
    assert np.linalg.norm((setup.peg - setup.hole)[:, :2], axis=1).min() > corner_to_corner > 0.2


def test_the_kit_is_assembled_in_the_trees_order_and_recorded(pegwright, tmp_path):
    done = pegwright("run", "assemble-kit", "--scene", "kit", "--record", "kit.mcap", "--json")
    assert '"success": true' in done.stdout
    states = read_recording(tmp_path / "kit.mcap").all(State)
    pegs, holes = (np.array([state.bodies[k::3] for state in states]) for k in range(2))
    seated = np.linalg.norm((pegs - holes)[..., :2], axis=2) < 0.001
    seated &= pegs[..., 2] < 0.006
    assert seated.argmax(0).argsort().tolist() == [2, 0, 1]  # dowel, flange, plug
    assert (np.diff(seated.astype(int), axis=0) >= 0).all()  # and none came out again
    assert pegwright("report", "kit.mcap").returncode == 0


def test_one_part_of_a_kit_is_not_the_goal():
    episode = run_episode("assemble", "kit", seed=3, engine="mujoco")
    assert (episode.status, episode.success) == ("SUCCESS", False)


def test_running_into_another_peg_fails_the_episode(bench, engine):
    tree = """
      Sequence:
        - ChoosePart: {part: PLUG}
        - LocatePeg: {pose: "{peg}"}
        - ChoosePart: {part: dowel}
        - CloseHand
        - MoveTo: {pose: "{peg}", above: 0.15}
        - MoveTo: {pose: "{peg}", above: 0.05}
    """
    episode = run_episode(bench.write("t.yaml", f"trees:\n  Main:{tree}"), "kit", engine=engine)
    assert episode.cause == "knocked another peg"


def test_a_part_that_the_scene_lacks_is_named_before_anything_moves():
    with pytest.raises(InputError, match=r"assemble-kit.yaml:\d+: .*no part 'dowel'"):
        run_episode("assemble-kit", "paper")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (polygon([[0, 0], [9, 9], [9, 0], [0, 9]]), "s.yaml:4: .*sides cross"),
        (polygon([[0, 0], [40, 0], [0, 9]]), r"s.yaml:4: .*41.0 mm across"),
        (polygon([[0, 0], [9, 0], [9, 0.4], [0, 0.4]]), "s.yaml:4: .*too thin"),
        (polygon([[0, 0], [9, 0]]), "s.yaml:4: .*at least 3"),
        (polygon(POLYGONS["U"]).replace("3, ", "0.5, "), "s.yaml:2: .*notch of pin 1"),
        ("part: {pins: [{shape: polygon, size_mm: 5, at_mm: [0, 0]}]}", "takes corners_mm"),
        ("part: {pins: [{shape: round, at_mm: [0, 0]}]}", "must be one number"),
        ("parts:\n  a: {}\n  b: {mass_kg: 9}", r"s.yaml:4: parts.b.mass_kg"),
        ("parts: {a: {}, b: {}}\nsensor: camera", "s.yaml:3: .*tracker"),
        ("placement: {spread: 0.07}\nparts: {a: {}, b: {}, c: {}}", "s.yaml:2: .*no room"),
    ],
)
def test_impossible_geometry_is_refused_with_its_line(bench, text, message):
    with pytest.raises(InputError, match=message):
        load_scene(bench.write("s.yaml", f"extends: paper\n{text}"))
