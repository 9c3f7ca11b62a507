"""A model is a folder with `model.onnx` and `manifest.json`. Loading one never unpickles."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from pegwright.errors import InputError, listed, printable, quoted
from pegwright.graph import Graph
from pegwright.graph import Tensor as Tensor
from pegwright.input_files import read_file

FORMAT = 1
MANIFEST, GRAPH = "manifest.json", "model.onnx"
_MAX_MANIFEST_BYTES = 1_000_000


class Manifest(BaseModel):
    """What every manifest says. Each kind of model adds what it observes and puts out."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    format: int = FORMAT
    # A record of the training, which a model from elsewhere may leave out.
    command: str = ""  # trains the model again
    scene: str = ""
    seed: int = 0
    samples: int = 0

    def shapes(self) -> tuple[list[int], list[int]]:
        """Of the graph's input and output, without the batch."""
        raise NotImplementedError


Kind = TypeVar("Kind", bound=Manifest)


@dataclass(frozen=True)
class Model(Generic[Kind]):
    folder: Path
    manifest: Kind
    graph: Graph

    @property
    def sha256(self) -> str:
        return self.graph.sha256

    def __call__(self, batch: Tensor) -> Tensor:
        return self.graph(batch)

    def bound_to(self, batch: Tensor) -> Callable[[], Tensor]:
        return self.graph.bound_to(batch)


class ModelShelf:
    """Finds models by name, in the user's folder before the shipped one, and notes those used."""

    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = None if folder is None else Path(folder)
        self.used: dict[str, dict[str, str]] = {}
        self._loaded: dict[tuple[str, type], Model[Any]] = {}
        if self.folder and not _names_in(self.folder):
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
            # Half a model is a mistake, and no reason to run the shipped one in its place.
            if any(os.path.lexists(folder / file) for file in (MANIFEST, GRAPH)):
                model = self._loaded[name, kind] = load_model(folder, kind)
                self.used[name] = {"path": str(model.folder), "sha256": model.sha256}
                return model
        known = _names_in(shipped) | _names_in(self.folder or shipped)
        raise InputError(
            f"There is no model {quoted(name)}. Give a folder that holds {MANIFEST} and {GRAPH}, "
            f"or one of: {listed(sorted(known))}."
        )


def _names_in(shelf: Path) -> set[str]:
    with suppress(OSError):  # such as a name that is too long
        return {path.parent.name for path in shelf.glob(f"*/{MANIFEST}")}
    return set()


def load_model(folder: Path, kind: type[Kind]) -> Model[Kind]:
    if not (folder / GRAPH).is_file():
        others = [f"Rename {path.name}." for path in sorted(folder.glob("*.onnx"))]
        remedy = others[0] if others else "Copy the model's whole folder."
        raise InputError(f"{folder} has no {GRAPH}. {remedy}")
    changed = tuple(path.stat().st_mtime_ns for path in folder.iterdir() if path.is_file())
    model: Model[Kind] = _load(folder.resolve(), kind, changed)
    return model


@lru_cache(maxsize=32)
def _load(folder: Path, kind: type[Manifest], _changed: tuple[int, ...]) -> Model[Any]:
    manifest = read_manifest(folder, kind)
    return Model(folder, manifest, Graph(folder / GRAPH, *manifest.shapes()))


def read_manifest(folder: Path, kind: type[Kind]) -> Kind:
    path = folder / MANIFEST
    try:
        fields = json.loads(read_file(path, _MAX_MANIFEST_BYTES))
    except UnicodeDecodeError:
        raise InputError(f"{path}:1: this is not text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}:{getattr(error, 'lineno', 1)}: not valid JSON: {error}") from None
    if not isinstance(fields, dict):
        raise InputError(f"{path}:1: a manifest is a JSON object, and this is {quoted(fields)}.")
    if fields.get("format", FORMAT) not in (FORMAT, str(FORMAT)):
        raise InputError(
            f"{path} has format {quoted(fields['format'])}, and this Pegwright reads format "
            f"{FORMAT}. Update Pegwright, or export the model again."
        )
    try:
        return kind.model_validate(fields)
    except ValidationError as invalid:
        mistakes = (
            f"{'.'.join(map(str, error['loc']))}: {error['msg'].removeprefix('Value error, ')}"
            for error in invalid.errors()
        )
        raise InputError(
            f"{path} does not describe this kind of model. {printable('; '.join(mistakes))}"
        ) from None
