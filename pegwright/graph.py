"""An ONNX file, whichever tool wrote it, as a function from one float32 batch to another."""

import hashlib
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pegwright.errors import InputError

Tensor = NDArray[np.float32]

_TYPES = {"tensor(float)": np.float32, "tensor(double)": np.float64, "tensor(float16)": np.float16}
_USUAL_OUTPUTS = ("output", "action", "actions")


class Graph:
    """`takes` and `gives` are the shapes that the manifest describes, without the batch."""

    def __init__(self, path: Path, takes: list[int], gives: list[int]) -> None:
        self._path, self._takes, self._gives = path, takes, gives
        self._session = _open(path)
        self.sha256 = _digest(path)
        inputs = self._session.get_inputs()
        if len(inputs) != 1:
            raise InputError(
                f"{path} has the inputs {[entry.name for entry in inputs]}, and a model has one. "
                "Export it without its state or noise; `history` in the manifest gives it the past."
            )
        self._input = inputs[0]
        if self._input.type not in _TYPES:
            raise InputError(f"{path} takes {self._input.type}. A model takes floating point.")
        self._type = _TYPES[self._input.type]
        self._shape = self._input_shape()
        self._one_by_one = self._input.shape[0] == 1
        self._output = self._find_output()
        self._refuse_nan()

    def __call__(self, batch: Tensor) -> Tensor:
        if self._one_by_one and len(batch) > 1:
            return np.concatenate([self(row[None]) for row in batch])
        feed = {self._input.name: np.asarray(batch, self._type).reshape(len(batch), *self._shape)}
        return np.asarray(self._session.run([self._output.name], feed)[0], np.float32)

    def bound_to(self, batch: Tensor) -> Callable[[], Tensor]:
        """A quicker call, for an input that is changed in place. So may its output be."""
        single = self._input.type == self._output.type == "tensor(float)"
        if not single or (self._one_by_one and len(batch) > 1):
            return lambda: self(batch)
        output = np.zeros((len(batch), *self._gives), dtype=np.float32)
        name, binding = self._output.name, self._session.io_binding()
        binding.bind_cpu_input(self._input.name, batch.reshape(len(batch), *self._shape))
        binding.bind_output(name, "cpu", 0, np.float32, output.shape, output.ctypes.data)

        def call() -> Tensor:
            self._session.run_with_iobinding(binding)
            return output

        return call

    def _input_shape(self) -> list[int]:
        """The manifest's, or the same numbers in one row."""
        declared = self._input.shape
        for shape in (self._takes, [math.prod(self._takes)]):
            if len(declared) == 1 + len(shape) and all(
                size == wanted or not isinstance(size, int)
                for size, wanted in zip(declared, [1, *shape], strict=True)
            ):
                return shape
        raise self._misfit([entry.shape for entry in self._session.get_outputs()])

    def _find_output(self) -> Any:
        """By a trial, since a file need not declare its outputs' shapes."""
        try:
            feed = {self._input.name: np.zeros((1, *self._shape), self._type)}
            shapes = [list(np.shape(value)) for value in self._session.run(None, feed)]
        except Exception as error:  # onnxruntime's errors share no other base
            raise InputError(
                f"{self._path} cannot run on the {self._takes} that its manifest describes: {error}"
            ) from None
        outputs = zip(self._session.get_outputs(), shapes, strict=True)
        fitting = [entry for entry, shape in outputs if shape == [1, *self._gives]]
        if not fitting:
            raise self._misfit(shapes)
        return min(fitting, key=lambda entry: entry.name not in _USUAL_OUTPUTS)

    def _refuse_nan(self) -> None:
        """Zeros alone prove nothing, as a sound graph may divide by a quaternion's length."""
        trials = (np.full((1, *self._takes), value, np.float32) for value in (0.0, 0.5))
        if all(np.isnan(self(trial)).any() for trial in trials):
            raise InputError(
                f"{self._path} gives NaN, so its weights are damaged or its training diverged. "
                "Copy or export it again."
            )

    def _misfit(self, outputs: list[list[Any]]) -> InputError:
        declared = self._input.shape
        if len(declared) < 2 or (isinstance(declared[0], int) and declared[0] != 1):
            return InputError(
                f"{self._path} takes {declared}, but its manifest describes {self._takes} after "
                "a first axis for the batch. Export it with one that is free, or 1."
            )
        gives = " and ".join(str(shape[1:]) for shape in outputs)
        return InputError(
            f"{self._path} maps {declared[1:]} to {gives}, "
            f"but its manifest describes {self._takes} to {self._gives}."
        )


def _open(path: Path) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # episodes, not layers, are what runs in parallel
    options.log_severity_level = 4  # its errors are raised too
    try:
        session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        for entry in (*session.get_inputs(), *session.get_outputs()):
            _ = entry.name, entry.shape  # names are decoded only when they are asked for
    except Exception as error:  # onnxruntime's errors share no other base
        raise InputError(
            f"{path} is not a whole ONNX file that onnxruntime can load. If it keeps its weights "
            f"in other files, copy those beside it under their own names. {error}"
        ) from None
    return session


def _digest(path: Path) -> str:
    """Of the file, and of the files of weights beside it, which it names."""
    graph = path.read_bytes()
    digest = hashlib.sha256(graph)
    if b"location" in graph:  # the key under which ONNX names such a file
        for file in sorted(path.parent.rglob("*")):
            name = file.relative_to(path.parent).as_posix().encode()
            if file != path and file.is_file() and name in graph:
                digest.update(file.read_bytes())
    return digest.hexdigest()
