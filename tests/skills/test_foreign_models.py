"""ONNX files as other tools write them."""

import json

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

from pegwright.errors import InputError
from pegwright.models import load_model
from pegwright.skills.interface import PolicyManifest
from pegwright.trees import Status

# A proportional controller: each of the goal's six errors times 20, and the hand closed.
GAINS, BIAS = 20 * np.eye(6, 7), np.array([0] * 6 + [-1])
INTERFACE = {"observes": ["goal_error"], "largest_step": [0.01] * 3 + [0.02] * 3}


def written(folder, shape=("n", 1, 6), kind=np.float32, outputs=("y",), inputs=("obs",), **saving):
    element = helper.np_dtype_to_tensor_dtype(np.dtype(kind))
    nodes = [
        helper.make_node("Flatten", ["obs"], ["flat"], axis=len(shape) - 1),
        helper.make_node("Gemm", ["flat", "gains", "bias"], ["y"]),
        helper.make_node("Identity", ["y"], ["actions"]),
        helper.make_node("Neg", ["y"], ["log_std"]),
        helper.make_node("Identity", ["flat"], ["value"]),
    ]
    graph = helper.make_graph(
        nodes,
        "theirs",
        [helper.make_tensor_value_info(name, element, shape) for name in inputs],
        [helper.make_tensor_value_info(name, element, None) for name in outputs],
        [numpy_helper.from_array(kind(v), name) for v, name in ((GAINS, "gains"), (BIAS, "bias"))],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.save(model, folder / "model.onnx", **saving)
    (folder / "manifest.json").write_text(json.dumps({"format": 1, "interface": INTERFACE}))
    return folder


BESIDE = {"save_as_external_data": True, "location": "policy.onnx.data", "size_threshold": 0}


@pytest.mark.parametrize(
    "way",
    [
        {"shape": (1, 1, 6)},
        {"shape": (1, 6)},
        {"shape": (None, "features")},
        {"kind": np.float64},
        {"outputs": ("value", "y")},
        {"outputs": ("log_std", "actions")},
        BESIDE,
    ],
    ids=str,
)
def test_each_way_of_writing_a_graph_gives_the_same_actions(tmp_path, way):
    model = load_model(written(tmp_path, **way), PolicyManifest)
    batch = np.zeros((3, 1, 6), np.float32)
    one = batch[:1]
    bound = model.bound_to(one)
    batch[:] = np.arange(18).reshape(3, 1, 6)
    expected = batch[:, 0] @ GAINS + BIAS
    assert model(batch) == pytest.approx(expected)
    assert bound() == pytest.approx(expected[:1])


@pytest.mark.parametrize(
    ("way", "message"),
    [
        ({"shape": (64, 1, 6)}, r"takes \[64, 1, 6\], .* \[1, 6\] after a first axis"),
        ({"shape": (6,)}, r"takes \[6\], .* \[1, 6\] after a first axis"),
        ({"outputs": ("value",)}, r"maps \[1, 6\] to \[6\], .* \[1, 6\] to \[7\]"),
        ({"inputs": ("obs", "state")}, r"has the inputs \['obs', 'state'\], and a model has one"),
    ],
)
def test_a_graph_that_cannot_serve_is_refused_with_both_sides(tmp_path, way, message):
    with pytest.raises(InputError, match=message):
        load_model(written(tmp_path, **way), PolicyManifest)


def test_weights_beside_the_graph_are_part_of_the_model(tmp_path):
    before = load_model(written(tmp_path, **BESIDE), PolicyManifest).sha256
    weights = tmp_path / "policy.onnx.data"
    weights.write_bytes(bytes(weights.stat().st_size))
    assert load_model(tmp_path, PolicyManifest).sha256 != before
    weights.unlink()
    with pytest.raises(InputError, match=r"copy those beside it.*policy\.onnx\.data"):
        load_model(tmp_path, PolicyManifest)


def test_outputs_beyond_one_are_clipped(bench, tmp_path):
    world = bench.world("mujoco", held=bench.peg.raised(0.05))
    leaf = 'Policy: {model: "{model}", goal: 0.45; -0.1; 0.3}'
    tree = bench.tree(world, leaf, model=str(written(tmp_path, kind=np.float64)))
    assert tree.tick_until_quiet() is Status.RUNNING
    assert world.cell.batch.command.motion[0, 2] == pytest.approx(0.01)
