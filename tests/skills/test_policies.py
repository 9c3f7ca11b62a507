"""The shipped policies, judged by the engine's true state."""

import json
import shutil

import numpy as np
import onnx
import pytest

from pegwright.cell.pose import Pose
from pegwright.errors import InputError
from pegwright.models import load_model
from pegwright.runs import run_episode
from pegwright.skills.interface import PolicyManifest
from pegwright.skills.policy import SHIPPED
from pegwright.trees import Status

PICK = 'Pick: {peg: "{peg}", cause: "{why}"'
ALIGN = 'Align: {hole: "{hole}", cause: "{why}"'
INSERT = 'Insert: {hole: "{hole}", cause: "{why}"'


def altered(name, folder, factors):
    """A copy of a shipped model whose seven outputs are multiplied by these factors."""
    copy = shutil.copytree(SHIPPED / name, folder / name)
    model = onnx.load(copy / "model.onnx")
    model.graph.node[-1].output[0] = "original"
    model.graph.initializer.append(onnx.numpy_helper.from_array(np.float32(factors), "factors"))
    model.graph.node.append(onnx.helper.make_node("Mul", ["original", "factors"], ["output"]))
    onnx.save(model, copy / "model.onnx")
    return copy


@pytest.mark.parametrize("name", ["pick", "align", "insert"])
def test_with_its_motion_outputs_zeroed_a_skill_fails_where_it_stands(bench, tmp_path, name):
    leaf, held = {
        "pick": (PICK, None),
        "align": (ALIGN, bench.peg.raised(0.05)),
        "insert": (INSERT, bench.hole.raised(0.007)),
    }[name]
    assert bench.run(bench.world(held=held), leaf + "}").root.status is Status.SUCCESS

    world, still = bench.world(held=held), altered(name, tmp_path, [0] * 6 + [1])
    start = world.cell.tool
    tree = bench.run(world, leaf + ', model: "{model}"}', model=str(still))
    assert tree.root.status is Status.FAILURE
    assert np.abs(world.cell.tool - start)[:3].max() < 0.001


def test_a_policy_that_emits_no_number_fails_and_keeps_hold(bench, tmp_path):
    world, broken = (
        bench.world(held=bench.peg.raised(0.05)),
        altered("align", tmp_path, [np.inf] * 7),
    )
    tree = bench.run(world, ALIGN + ', model: "{model}"}', model=str(broken))
    bench.wait(world, 0.5)
    assert tree.blackboard["why"] == "invalid action"
    assert np.abs(world.snapshot().peg - bench.peg.raised(0.05)).max() < 0.002


def test_pick_ends_at_the_height_and_orientation_asked_for(bench):
    world = bench.world()
    bench.run(world, PICK + ", height: 120 mm, yaw: 20 deg, pitch: 0.1}")
    error = np.abs(world.snapshot().peg - Pose.at(0.45, -0.1, 0.12, 0, 0.1, 0.349))
    assert (error < [0.007] * 3 + [0.04] * 3).all()


@pytest.mark.parametrize("hover", [0.004, 0.04])
def test_align_ends_at_the_hover_height_without_touching(bench, hover):
    world = bench.world(held=bench.peg.raised(0.02))
    bench.run(world, ALIGN + f", hover: {hover}}}")
    assert (world.snapshot().peg - bench.hole)[:3] == pytest.approx([0, 0, hover], abs=0.0022)
    assert world.referee.peak_load == 0


def test_the_generic_leaf_runs_a_model_to_any_goal(bench):
    world = bench.world(held=bench.peg.raised(0.05))
    tree = bench.run(world, "Policy: {model: align, goal: 0.6; -0.15; 0.08; 0.3}")
    assert tree.root.status is Status.SUCCESS
    assert world.snapshot().peg.position == pytest.approx([0.6, -0.15, 0.08], abs=0.0025)


def test_insert_finds_bores_4_mm_off_and_its_peak_force_follows_the_limit(bench):
    peaks = {}
    for limit in (5, 10, 20):
        forces = []
        for bearing in (0.5, 2.6, 4.7):
            believed = bench.hole @ Pose.at(0.004 * np.cos(bearing), 0.004 * np.sin(bearing))
            world = bench.world(held=believed.raised(0.007))
            bench.run(world, INSERT + f", max_force: {limit}}}", hole=believed)
            assert world.referee.seated
            forces.append(world.referee.peak_force)
        peaks[limit] = np.mean(forces)
    assert peaks[5] < peaks[10] < peaks[20]
    assert all(peak < limit + 3.5 for limit, peak in peaks.items())


def test_failures_say_what_happened(bench):
    def cause(world, leaf, **values):
        return bench.run(world, leaf, **values).blackboard["why"]

    above, nowhere = bench.hole.raised(0.007), Pose.at(0.4, 0.1, 0.025)
    assert cause(bench.world(), PICK + "}", peg=Pose.at(0.4, 0.1)) == "missed"
    assert cause(bench.world(), PICK + ", timeout: 0.3}") == "timed out"
    assert (
        cause(bench.world(held=bench.peg.raised(0.1), finger_friction=0.01), ALIGN + "}")
        == "dropped"
    )
    assert cause(bench.world(held=nowhere.raised(0.007)), INSERT + "}", hole=nowhere) == "missed"
    too_large = bench.world(changes="part: {clearance_mm: -0.2}", held=above)
    assert cause(too_large, INSERT + ", timeout: 3}") == "missed"

    struck = bench.world(held=above)
    struck.sim.engine.push_peg(np.array([[0, 0, 45.0]]))
    assert cause(struck, INSERT + "}") == "too much force"

    stuck = bench.world(held=bench.hole.raised(-0.01))

    def resist(_):  # like a burr, halfway down
        sunk = max(0.015 - stuck.sim.engine.pegs.position[0, 0, 2], 0)
        stuck.sim.engine.push_peg(np.array([[0, 0, 5000 * sunk]]))

    stuck.sim.before_step = resist
    assert cause(stuck, INSERT + ", timeout: 1}") == "jammed"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m: m.update(format=2), "has format 2, and this Pegwright reads format 1"),
        (lambda m: m["interface"].update(rate_hz=50), "expects 50 Hz, and the cell runs at 20 Hz"),
        (lambda m: m["interface"].update(history=2), r"maps \[1, 19\] to \[7\], .* \[2, 19\]"),
        (lambda m: m["interface"].update(observes=["truth"]), "'truth' cannot be observed"),
    ],
)
def test_a_model_that_does_not_fit_is_refused(tmp_path, change, message):
    copy = shutil.copytree(SHIPPED / "align", tmp_path / "align")
    manifest = json.loads((copy / "manifest.json").read_text())
    change(manifest)
    (copy / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(InputError, match=message):
        load_model(copy, PolicyManifest)


def test_a_broken_model_is_refused_before_anything_moves(tmp_path):
    copy = shutil.copytree(SHIPPED / "insert", tmp_path / "insert")
    (copy / "model.onnx").write_bytes((copy / "model.onnx").read_bytes()[:5000])
    times = []
    with pytest.raises(InputError, match=r"assemble.yaml:\d+: Insert: .* is not a whole ONNX file"):
        run_episode(
            "assemble", "paper", models=tmp_path, watchers=[lambda _, w: times.append(w.time)]
        )
    assert times == [0]
