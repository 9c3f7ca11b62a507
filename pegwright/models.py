"""A model is a folder with `model.onnx` and `manifest.json`. Loading one never unpickles."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, ValidationError

from pegwright.errors import InputError

FORMAT = 1
MANIFEST, GRAPH = "manifest.json", "model.onnx"

Tensor = NDArray[np.float32]


class Manifest(BaseModel):
    """What every manifest says. Each kind of model adds what it observes and puts out."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    format: int = FORMAT
    command: str  # trains the model again
    scene: str
    seed: int
    samples: int

    def shapes(self) -> tuple[list[int], list[int]]:
        """Of the graph's input and output, without the batch."""
        raise NotImplementedError


Kind = TypeVar("Kind", bound=Manifest)


@dataclass(frozen=True)
class Model(Generic[Kind]):
    folder: Path
    manifest: Kind
    sha256: str
    session: Any
    input_name: str

    def __call__(self, batch: Tensor) -> Tensor:
        output: Tensor = self.session.run(None, {self.input_name: batch})[0]
        return output

    def bound_to(self, batch: Tensor) -> Callable[[], Tensor]:
        """A quicker call, for an input that is changed in place. So is its output."""
        output = np.zeros((len(batch), *self.manifest.shapes()[1]), dtype=np.float32)
        name, binding = self.session.get_outputs()[0].name, self.session.io_binding()
        binding.bind_cpu_input(self.input_name, batch)
        binding.bind_output(name, "cpu", 0, np.float32, output.shape, output.ctypes.data)

        def call() -> Tensor:
            self.session.run_with_iobinding(binding)
            return output

        return call


class ModelShelf:
    """Finds models by name, in the user's folder before the shipped one, and notes those used."""

    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = None if folder is None else Path(folder)
        self.used: dict[str, dict[str, str]] = {}
        self._loaded: dict[tuple[str, type], Model[Any]] = {}
        if self.folder and not any(self.folder.glob(f"*/{MANIFEST}")):
            raise InputError(
                f"{folder} holds no models. Give the folder that was `pegwright train`'s --out, "
                f"which has entries such as insert/{MANIFEST}."
            )

    def load(self, name: str, kind: type[Kind], shipped: Path) -> Model[Kind]:
        """`name` may also be the path of a model's folder."""
        if (name, kind) in self._loaded:
            return self._loaded[name, kind]
        folders = [shipped / name, Path(name)]
        if self.folder:
            folders.insert(0, self.folder / name)
        for folder in folders:
            if (folder / MANIFEST).is_file():
                model = self._loaded[name, kind] = load_model(folder, kind)
                self.used[name] = {"path": str(model.folder), "sha256": model.sha256}
                return model
        known = sorted(path.parent.name for path in shipped.glob(f"*/{MANIFEST}"))
        raise InputError(
            f"There is no model '{name}'. Give a folder that holds {MANIFEST} and {GRAPH}, "
            f"or one of: {', '.join(known)}."
        )


def load_model(folder: Path, kind: type[Kind]) -> Model[Kind]:
    if not (folder / GRAPH).is_file():
        raise InputError(f"{folder} has no {GRAPH}. Copy the model's whole folder.")
    changed = tuple((folder / name).stat().st_mtime_ns for name in (MANIFEST, GRAPH))
    model: Model[Kind] = _load(folder.resolve(), kind, changed)
    return model


@lru_cache(maxsize=32)
def _load(folder: Path, kind: type[Manifest], _changed: tuple[int, ...]) -> Model[Any]:
    import onnxruntime

    manifest = _read_manifest(folder / MANIFEST, kind)
    graph = (folder / GRAPH).read_bytes()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # episodes, not layers, are what runs in parallel
    try:
        session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no other base
        raise InputError(f"{folder / GRAPH} is not a whole ONNX file: {error}") from None
    first, last = session.get_inputs()[0], session.get_outputs()[0]
    takes, gives = manifest.shapes()
    if (first.shape[1:], last.shape[1:]) != (takes, gives):
        raise InputError(
            f"{folder / GRAPH} maps {first.shape[1:]} to {last.shape[1:]}, "
            f"but its manifest describes {takes} to {gives}."
        )
    return Model(folder, manifest, hashlib.sha256(graph).hexdigest(), session, first.name)


def _read_manifest(path: Path, kind: type[Kind]) -> Kind:
    try:
        fields = json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path}:{getattr(error, 'lineno', 1)}: not valid JSON: {error}") from None
    if isinstance(fields, dict) and fields.get("format", FORMAT) != FORMAT:
        raise InputError(
            f"{path} has format {fields['format']}, and this Pegwright reads format {FORMAT}. "
            "Update Pegwright."
        )
    try:
        return kind.model_validate(fields)
    except ValidationError as invalid:
        mistakes = (
            f"{'.'.join(map(str, error['loc']))}: {error['msg'].removeprefix('Value error, ')}"
            for error in invalid.errors()
        )
        raise InputError(
            f"{path} does not describe this kind of model. {'; '.join(mistakes)}"
        ) from None
