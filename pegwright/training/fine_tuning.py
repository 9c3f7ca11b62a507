"""Takes the weights of a policy out of its ONNX graph, to train on from them."""

from pathlib import Path

import numpy as np
import onnx
import torch
from torch import nn

from pegwright.errors import InputError
from pegwright.models import GRAPH, Model, ModelShelf, Tensor
from pegwright.skills.interface import PolicyManifest
from pegwright.skills.policy import SHIPPED
from pegwright.training.task import Task


class Origin:
    """A shipped model's name or a model's folder, as the start of a task's training."""

    def __init__(self, model: str | Path, kind: type[Task]) -> None:
        self.model: Model[PolicyManifest] = ModelShelf().load(str(model), PolicyManifest, SHIPPED)
        theirs, ours = self.model.manifest.interface.model_dump(), kind.interface.model_dump()
        for key in ours:
            if theirs[key] != ours[key]:
                raise InputError(
                    f"The model {model} cannot begin the task {kind.name}: its interface has "
                    f"{key} = {theirs[key]}, and the task's has {ours[key]}."
                )
        self._layers = _dense_layers(self.model.folder / GRAPH)
        if len(self._layers) < 2:
            raise self._foreign()

    @property
    def hidden(self) -> tuple[int, ...]:
        return tuple(bias.numel() for _, bias in self._layers[:-1])

    @torch.no_grad()
    def fill(self, policy: nn.Module, examples: Tensor) -> None:
        """Gives the weights to a whole policy, which must then act as the model does."""
        dense = [module for module in policy.modules() if isinstance(module, nn.Linear)]
        for layer, (weight, bias) in zip(dense, self._layers, strict=True):
            if (layer.weight.shape, layer.bias.shape) != (weight.shape, bias.shape):
                raise self._foreign()
            layer.weight.copy_(weight)
            layer.bias.copy_(bias)
        if not np.allclose(policy(torch.from_numpy(examples)), self.model(examples), atol=1e-3):
            raise self._foreign()

    def _foreign(self) -> InputError:
        return InputError(
            f"{self.model.folder} is not a network that `pegwright train` would make for this "
            "task: its layers or its scales differ. Train it on with the tool that made it."
        )


def _dense_layers(path: Path) -> list[tuple[torch.Tensor, torch.Tensor]]:
    """The weight and the bias of each, in order."""
    graph = onnx.load(path).graph
    stored = {entry.name: entry for entry in graph.initializer}

    def tensor(name: str) -> torch.Tensor:
        return torch.tensor(onnx.numpy_helper.to_array(stored[name]))

    return [
        (tensor(node.input[1]), tensor(node.input[2]))
        for node in graph.node
        if node.op_type == "Gemm" and len(node.input) == 3 and set(node.input[1:]) <= set(stored)
    ]
