"""Makes a graph from ONNX's text form, and saves a graph as a model. Neither needs torch."""

import os
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike

from pegwright.errors import InputError, make_folder
from pegwright.models import GRAPH, MANIFEST, Manifest, Model, load_model, read_manifest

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


def taken(folder: Path) -> InputError:
    return InputError(f"{folder} exists already. Choose another folder, or remove it.")


def check_model_folder(folder: Path, kind: type[Manifest], command: str) -> None:
    """Before long work: the folder must be new, or hold a model that this command made."""
    with suppress(InputError):
        if not os.path.lexists(folder) or read_manifest(folder, kind).command == command:
            return
    raise taken(folder)


def save_graph(
    graph: onnx.ModelProto,
    manifest: Manifest,
    folder: Path,
    check: Callable[[Model[Any]], None] = lambda _: None,
) -> None:
    """The folder appears whole or not at all, and only if it loads and `check` does not raise.

    One that holds this very model is left as it is, and any other is an error.
    """
    files = {
        GRAPH: graph.SerializeToString(),
        MANIFEST: f"{manifest.model_dump_json(indent=2)}\n".encode(),
    }
    make_folder(folder.parent)
    try:
        with tempfile.TemporaryDirectory(prefix=".export-", dir=folder.parent) as beside:
            staging = Path(beside, folder.name)
            staging.mkdir()
            for name, content in files.items():
                (staging / name).write_bytes(content)
            check(load_model(staging, type(manifest)))
            staging.rename(folder)  # which never replaces a file, or a folder that holds any
    except OSError as error:
        if not os.path.lexists(folder):
            raise InputError(f"{folder}: cannot be written: {error.strerror}.") from None
        with suppress(OSError):
            if files == {name: (folder / name).read_bytes() for name in files}:
                return
        raise taken(folder) from None
