"""Saves a torch network as a model."""

import contextlib
import io
import logging
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch

from pegwright.errors import InputError, missing_extra
from pegwright.models import Manifest, Model
from pegwright.training.onnx_models import save_graph


def save_network(
    network: torch.nn.Module, examples: torch.Tensor, manifest: Manifest, folder: Path
) -> None:
    """The model appears only if its graph agrees with torch on the examples."""
    network = network.cpu().eval()
    if not all(weights.isfinite().all() for weights in network.parameters()):
        raise InputError(
            f"{folder} was not saved: training diverged, and left weights that are not numbers. "
            "Train into another folder, with a lower learning rate or another seed."
        )
    with torch.no_grad():
        expected = network(examples).numpy()

    def check(model: Model[Any]) -> None:
        exported = model(examples.numpy())
        np.testing.assert_allclose(exported, expected, rtol=1e-3, atol=1e-4, equal_nan=False)

    save_graph(_graph(network, examples), manifest, folder, check)


def _graph(network: torch.nn.Module, examples: torch.Tensor) -> onnx.ModelProto:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with (
        missing_extra("train"),  # torch imports onnxscript only now
        warnings.catch_warnings(action="ignore"),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        program = torch.onnx.export(
            network,
            (examples,),
            input_names=["input"],
            output_names=["output"],
            dynamic_shapes=({0: "batch"},),
        )
    assert program is not None
    graph: onnx.ModelProto = program.model_proto
    # The exporter's notes hold stack traces, with the paths of whoever trained the model.
    body = graph.graph
    for item in (body, *body.node, *body.input, *body.output, *body.value_info, *body.initializer):
        del item.metadata_props[:]
    return graph
