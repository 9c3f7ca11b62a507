import numpy as np
import pytest
import shapely

from pegwright.errors import InputError
from pegwright.sim.bores import hole_wedges
from pegwright.sim.scene_file import load_scene, shipped_scenes
from pegwright.sim.setup import draw_setup

MIXED = """\
extends: paper
part:
  pins:
    - {shape: round, size_mm: 8, at_mm: [-15, 0]}
    - {shape: square, size_mm: 6, at_mm: [15, 10]}
    - {shape: ellipse, size_mm: [9, 6], at_mm: [15, -10]}
  clearance_mm: 0.4
"""


@pytest.mark.parametrize("name", shipped_scenes())
def test_every_shipped_scene_has_the_benchmarks_plate_and_block(name):
    part = load_scene(name).part
    assert part.plate * 1000 == pytest.approx([56, 44, 8])
    assert part.block * 1000 == pytest.approx([80, 60, 25])


def test_layouts_and_hidden_values_fill_the_benchmarks_ranges():
    setup = draw_setup(load_scene("paper"), 5000, np.random.default_rng(0))
    ranges = [
        (setup.peg.position[:, 0], 0.32, 0.68),
        (setup.hole.position[:, 1], -0.18, 0.18),
        (setup.hole.yaw, -0.22, 0.22),
        (setup.peg_mass, 0.2, 0.3),
        (setup.gravity, 9.79, 9.83),
        (setup.gain_error, 0.9, 1.1),
        (setup.hole_friction, 0.15, 0.4),
        (setup.finger_friction, 0.8, 1.2),
        (np.linalg.norm(setup.force_bias, axis=1), 0, 1),
    ]
    for values, low, high in ranges:
        assert (values.min(), values.max()) == pytest.approx((low, high), abs=(high - low) / 100)
    assert np.linalg.norm((setup.peg - setup.hole)[:, :2], axis=1).min() >= 0.12


def test_the_wedges_tile_the_block_round_the_bores(bench):
    part = load_scene(bench.write("mixed.yaml", MIXED)).part
    pieces = [shapely.MultiPoint(wedge[:, :2] * 1000).convex_hull for wedge in hole_wedges(part)]
    block = shapely.union_all([piece.buffer(1e-6) for piece in pieces])
    assert sum(piece.area for piece in pieces) == pytest.approx(block.area, rel=1e-5)
    assert shapely.Polygon(block.exterior).area == pytest.approx(80 * 60, rel=1e-5)
    assert len(block.interiors) == 3
    for pin in (shapely.Point(-15, 0).buffer(4, quad_segs=90), shapely.box(12, 7, 18, 13)):
        assert block.distance(pin) == pytest.approx(0.2, abs=1e-3)


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + MIXED.replace("\n", "\r\n").encode(),
        MIXED.encode("utf-16"),
        MIXED.upper().encode(),
        MIXED.replace("0.4", "4e-1").replace("size_mm: 8", "size_mm: 08").encode(),
    ],
)
def test_scenes_load_as_people_save_them(bench, tmp_path, saved):
    (tmp_path / "é s.YML").write_bytes(saved)
    assert load_scene(tmp_path / "é s.YML") == load_scene(bench.write("clean.yaml", MIXED))


def test_an_empty_section_changes_nothing_and_null_removes_one(bench):
    text = "extends: cluttered\nclutter: null\nnoise:\n  # force: 2\n"
    assert load_scene(bench.write("s.yaml", text)) == load_scene("camera")


def test_each_file_overrides_those_that_it_extends_from_its_own_folder(bench, tmp_path):
    (tmp_path / "bases").mkdir()
    bench.write("bases/a.yaml", "extends: paper\nnoise: {force: 1, torque: 0.1}")
    bench.write("bases/b.yaml", "extends: a.yaml\nnoise: {force: 2, pixel: 3}")
    noise = load_scene(bench.write("s.yaml", "extends: bases/b.yaml\nnoise: {pixel: 4}")).noise
    assert (noise.force_bias, noise.torque, noise.force, noise.pixel) == (1, 0.1, 2, 4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", r"s.yaml:1: this is not a scene"),
        ("sensor: camera", r"Add 'extends: paper'"),
        ("time_limit_s: 9\npart: {mass_kg: 1}", r"Add 'extends: paper'"),
        ("extends:\u00a0paper\nsensor: camera", r"s.yaml:2: .*no-break space"),
        ("extends: papr", r"s.yaml:1: There is no scene 'papr'"),
        ("extends: s.yaml", r"extends itself"),
        ("extends: paper\npart:\n  clearence_mm: 1", r"s.yaml:3: .* Did you mean 'clearance_mm'"),
        ("extends: paper\npart:\n  clearance_mm: .nan", r"s.yaml:3: part.clearance_mm is '.nan'"),
        ("extends: paper\nsensor: camera\nsensor: tracker", r"s.yaml:3: 'sensor' is given twice"),
        ("extends: paper\nmass_kg: 1", r"s.yaml:2: .*Did you mean 'part.mass_kg'"),
        ("extends: paper\ndisturbances: blackout", r"s.yaml:2: .*list, in square brackets"),
        ("extends: paper\nplacement: {centre: [1e308, 0]}", r"s.yaml:2: .*equal to 10"),
        ("extends: kit\ndisturbances: [peg_slides]", r"s.yaml:2: .*holder cannot slide"),
        pytest.param("extends: " + "x" * 300, r"There is no scene 'xxx", id="overlong name"),
        (MIXED.replace("[9, 6]", "[9, 60]"), r"s.yaml:6: .* is '60': .*equal to 30"),
        ("extends: paper\npart: [", r"not valid YAML"),
        ("extends: paper\nplacement: {spread: 0.5}", r"s.yaml:2: .*out of the arm's reach"),
        ("extends: paper\na: &a [*a]", r"nested too deeply"),
        (MIXED.replace("[15, -10]", "[15, 5]"), r"s.yaml:2: .*pins 2 and 3 run into each other"),
        (MIXED.replace("[9, 6]", "9"), r"s.yaml:6: .*two numbers"),
    ],
)
def test_a_mistake_in_a_scene_is_named_with_its_line(bench, text, message):
    with pytest.raises(InputError, match=message):
        load_scene(bench.write("s.yaml", text))
