"""Makes a model's graph from ONNX's text form, and saves the model."""

import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import ArrayLike

from pegwright.errors import InputError, make_folder
from pegwright.models import GRAPH, MANIFEST
from pegwright.skills.demonstrated.imitation import ImitationManifest


@dataclass(frozen=True)
class Controller:
    """`steps` make `output` from `input` and the constants, as `ImitationManifest` describes."""

    steps: str
    constants: Mapping[str, ArrayLike]
    memory: int

    def graph(self) -> onnx.ModelProto:
        model = onnx.parser.parse_model(
            '<ir_version: 9, opset_import: ["" : 18]>'
            f"imitation (float[batch, {12 + self.memory}] input)"
            f" => (float[batch, {6 + self.memory}] output) {{{self.steps}}}"
        )
        for name, value in self.constants.items():
            array = np.asarray(value)  # whole numbers are sizes and axes
            array = array.astype(np.int64 if array.dtype.kind == "i" else np.float32)
            model.graph.initializer.append(onnx.numpy_helper.from_array(array, name))
        onnx.checker.check_model(model, full_check=True)
        return model


def save_model(controller: Controller, manifest: ImitationManifest, folder: Path) -> None:
    """The folder appears whole or not at all."""
    make_folder(folder.parent)
    try:
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            staging = Path(scratch, folder.name)
            staging.mkdir()
            onnx.save(controller.graph(), staging / GRAPH)
            (staging / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", "utf-8")
            staging.rename(folder)
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}.") from None
