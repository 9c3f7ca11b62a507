"""Fitted recognisers as ONNX graphs."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
import skl2onnx
from onnx import compose, helper

from pegwright.cell.pose import Array
from pegwright.perception.contact import features
from pegwright.perception.contact.states import STATES
from pegwright.training.onnx_models import OPSET, graph_from_text

# Optional, and a fifth of the file. No feature is ever missing.
_UNUSED_BY_TREES = ("nodes_hitrates", "nodes_missing_value_tracks_true")


@dataclass(frozen=True)
class Gaussians:
    """Over the core features."""

    means: Array  # (k, CORE)
    covariances: Array  # (k, CORE, CORE)
    votes: Array  # (k, states): what each says of the state

    def constants(self, log_weights: Array | float) -> dict[str, Any]:
        """For `_LOG_DENSITIES`."""
        roots = np.linalg.cholesky(np.linalg.inv(self.covariances))
        log_heights = np.log(np.diagonal(roots, axis1=1, axis2=2)).sum(1)
        return {
            "whitening": np.hstack(list(roots)),
            "centres": np.einsum("kd,kde->ke", self.means, roots),
            "peaks": log_heights + log_weights,
            "votes": self.votes,
            "half": 0.5,
            "zero": [0],
            "one": [1],
            "two": [2],
            "core": [features.CORE],
            "by_gaussian": [-1, *self.means.shape],
        }


_LOG_DENSITIES = """
    shown = Slice(input, zero, core, one)
    flat = MatMul(shown, whitening)
    whitened = Reshape(flat, by_gaussian)
    offsets = Sub(whitened, centres)
    distances = ReduceSumSquare<keepdims = 0>(offsets, two)
    falls = Mul(distances, half)
    densities = Sub(peaks, falls)
"""


def of_mixture(gaussians: Gaussians, log_weights: Array) -> onnx.ModelProto:
    """Each Gaussian votes with its share of the weighted density."""
    body = """
    shares = Softmax(densities)
    output = MatMul(shares, votes)
    """
    return _graph(_LOG_DENSITIES + body, gaussians.constants(log_weights), memory=0)


def of_filter(gaussians: Gaussians, start: Array, transitions: Array) -> onnx.ModelProto:
    """One step of the forward algorithm. The memory is the belief, or zeros at the start."""
    body = """
    before = Slice(input, size, end, one)
    change = MatMul(before, transitions)
    unbounded = Add(start, change)
    prior = Max(unbounded, least)
    log_prior = Log(prior)
    joint = Add(densities, log_prior)
    belief = Softmax(joint)
    scores = MatMul(belief, votes)
    output = Concat<axis = 1>(scores, belief)
    """
    constants = gaussians.constants(0.0) | {
        "start": start,
        "transitions": transitions - start,  # a belief adds up to 1, and so cancels `start`
        "least": 1e-7,
        "size": [features.SIZE],
        "end": [features.SIZE + len(start)],
    }
    return _graph(_LOG_DENSITIES + body, constants, memory=len(start))


def of_classifier(classifier: Any) -> onnx.ModelProto:
    """Any of scikit-learn's that skl2onnx knows."""
    example = np.zeros((1, features.SIZE), dtype=np.float32)
    with warnings.catch_warnings(action="ignore", category=FutureWarning):  # skl2onnx's to heed
        graph: onnx.ModelProto = skl2onnx.to_onnx(
            classifier, example, name="recogniser", options={"zipmap": False}, target_opset=OPSET
        )
    del graph.graph.output[0]  # the label, which leaves the scores
    for node in graph.graph.node:
        for attribute in [a for a in node.attribute if a.name in _UNUSED_BY_TREES]:
            node.attribute.remove(attribute)
    return graph


def of_mean(*members: onnx.ModelProto) -> onnx.ModelProto:
    """The mean of the probabilities that these graphs, which have no memory, give."""
    parts = [compose.add_prefix_graph(m.graph, f"member{k}_") for k, m in enumerate(members)]
    nodes = [helper.make_node("Identity", ["input"], [part.input[0].name]) for part in parts]
    nodes += [node for part in parts for node in part.node]
    nodes.append(helper.make_node("Mean", [part.output[0].name for part in parts], ["output"]))
    takes, gives = (
        helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["batch", size])
        for name, size in [("input", features.SIZE), ("output", len(STATES))]
    )
    constants = [constant for part in parts for constant in part.initializer]
    versions = {s.domain: s.version for m in members for s in m.opset_import} | {"": OPSET}
    return helper.make_model(
        helper.make_graph(nodes, "recogniser", [takes], [gives], constants),
        opset_imports=[helper.make_opsetid(*version) for version in versions.items()],
        ir_version=max(member.ir_version for member in members),
    )


def memory_of(graph: onnx.ModelProto) -> int:
    return int(graph.graph.input[0].type.tensor_type.shape.dim[1].dim_value) - features.SIZE


def _graph(steps: str, constants: dict[str, Any], memory: int) -> onnx.ModelProto:
    takes, gives = features.SIZE + memory, len(STATES) + memory
    return graph_from_text("recogniser", steps, constants, takes, gives)
