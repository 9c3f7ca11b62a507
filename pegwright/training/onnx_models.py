"""Makes a graph from ONNX's text form, and saves a graph as a model. Neither needs torch."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import ArrayLike

from pegwright.errors import InputError, make_folder
from pegwright.models import GRAPH, MANIFEST, Manifest

OPSET = 18


def graph_from_text(
    name: str, steps: str, constants: Mapping[str, ArrayLike], takes: int, gives: int
) -> onnx.ModelProto:
    """`steps` make `output`, of `gives` columns, from the constants and `input`, of `takes`."""
    model = onnx.parser.parse_model(
        f'<ir_version: 9, opset_import: ["" : {OPSET}]>'
        f"{name} (float[batch, {takes}] input) => (float[batch, {gives}] output) {{{steps}}}"
    )
    for constant, value in constants.items():
        array = np.asarray(value)  # whole numbers are sizes and axes
        array = array.astype(np.int64 if array.dtype.kind == "i" else np.float32)
        model.graph.initializer.append(onnx.numpy_helper.from_array(array, constant))
    onnx.checker.check_model(model, full_check=True)
    return model


def save_graph(graph: onnx.ModelProto, manifest: Manifest, folder: Path) -> None:
    """The folder appears whole or not at all."""
    make_folder(folder.parent)
    try:
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            staging = Path(scratch, folder.name)
            staging.mkdir()
            onnx.save(graph, staging / GRAPH)
            (staging / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", "utf-8")
            staging.rename(folder)
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}.") from None
