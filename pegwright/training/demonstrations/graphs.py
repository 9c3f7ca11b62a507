"""A controller that was fitted to demonstrations, as a model."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import onnx
from numpy.typing import ArrayLike

from pegwright.skills.demonstrated.imitation import ImitationManifest
from pegwright.training.onnx_models import graph_from_text, save_graph


@dataclass(frozen=True)
class Controller:
    """`steps` make `output` from `input` and the constants, as `ImitationManifest` describes."""

    steps: str
    constants: Mapping[str, ArrayLike]
    memory: int

    def graph(self) -> onnx.ModelProto:
        takes, gives = 12 + self.memory, 6 + self.memory
        return graph_from_text("imitation", self.steps, self.constants, takes, gives)


def save_model(controller: Controller, manifest: ImitationManifest, folder: Path) -> None:
    save_graph(controller.graph(), manifest, folder)
