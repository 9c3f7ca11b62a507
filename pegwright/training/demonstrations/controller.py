"""A controller that was fitted to demonstrations, as an ONNX graph."""

from collections.abc import Mapping
from dataclasses import dataclass

import onnx
from numpy.typing import ArrayLike

from pegwright.training.onnx_models import graph_from_text


@dataclass(frozen=True)
class Controller:
    """`steps` make `output` from `input` and the constants, as `ImitationManifest` describes."""

    steps: str
    constants: Mapping[str, ArrayLike]
    memory: int

    def graph(self) -> onnx.ModelProto:
        takes, gives = 12 + self.memory, 6 + self.memory
        return graph_from_text("imitation", self.steps, self.constants, takes, gives)
