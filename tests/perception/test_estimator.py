import numpy as np
import pytest

from pegwright.errors import InputError
from pegwright.runs import run_episode
from pegwright.runs.locating import accuracy, sightings
from pegwright.sim.scene_file import load_scene
from pegwright.sim.snapshot import OUT_OF_SIGHT
from pegwright.trees import Status

LOCATE = 'LocateHole: {pose: "{found}", timeout: 0.1, cause: "{why}"}'


def test_both_parts_are_found_to_a_fraction_of_a_millimetre():
    for part in map(accuracy, zip(*sightings(load_scene("camera"), 25, 0, workers=1), strict=True)):
        assert part.not_seen == 0
        assert part.position_error_mm < 0.15
        assert part.yaw_error_deg < 0.15
        assert part.position_coverage >= 0.8


def test_averaging_four_readings_halves_the_trackers_error():
    holes = accuracy(hole for hole, _ in sightings(load_scene("paper"), 60, 0, workers=1))
    assert holes.position_error_mm == pytest.approx(0.25 * np.sqrt(np.pi / 2), rel=0.2)


def test_the_hole_is_found_with_the_peg_held_above_it(bench):
    world = bench.world(extends="camera", held=bench.hole.raised(0.12))
    found = bench.run(world, LOCATE).blackboard["found"]
    assert np.abs(found - bench.hole).max() < 0.003
    assert np.abs(found - bench.hole)[:3].max() < 0.0003


@pytest.mark.parametrize("clutter", ["{hidden_share: 0.8}", "{exposure: [0, 0]}", None])
def test_a_hole_that_is_hidden_dark_or_absent_is_not_seen(bench, clutter):
    world = bench.world(extends="camera", changes=f"clutter: {clutter}" if clutter else "")
    if not clutter:
        world.sim.move_hole(OUT_OF_SIGHT[None])
    tree = bench.run(world, LOCATE)
    assert (tree.root.status, tree.blackboard["why"]) == (Status.FAILURE, "not seen")
    assert "found" not in tree.blackboard


@pytest.mark.parametrize(
    ("change", "other"),
    [("camera: {vertical_view_deg: 30}", "camera"), ("part: {pin_length_mm: 15}", "part")],
)
def test_an_estimator_is_refused_for_what_it_was_not_trained_on(bench, change, other):
    with pytest.raises(InputError, match=f"another {other}.*pegwright train locate"):
        run_episode("assemble", bench.write("other.yaml", f"extends: camera\n{change}"))
