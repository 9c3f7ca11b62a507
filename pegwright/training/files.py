"""What a training run leaves in its folder: checkpoints, curves and the exported model."""

import contextlib
import io
import logging
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch.utils.tensorboard import SummaryWriter

from pegwright.errors import InputError, make_folder
from pegwright.models import GRAPH, MANIFEST, Manifest, load_model

CHECKPOINT_SECONDS = 30

# Samples done, samples in all, and a few words on how it is going.
Report = Callable[[int, int, str], None]


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


@dataclass(frozen=True)
class Run:
    """The model goes to `out/name`, and the work towards it to `out/training/name`."""

    name: str
    out: Path
    scene: str
    seed: int
    command: str
    inputs: str = ""  # what the files that the command names held

    @property
    def model(self) -> Path:
        return self.out / self.name

    @property
    def work(self) -> Path:
        return self.out / "training" / self.name

    def is_finished(self) -> bool:
        """Whether this very run has made its model. Any other model there is an error."""
        if self.model.exists() and self.restore() is None:
            raise InputError(f"{self.model} exists already. Choose another --out, or remove it.")
        return self.model.exists()

    def curves(self, step: int) -> SummaryWriter:
        """Drops what an interrupted run logged after its last checkpoint, at `step`."""
        make_folder(self.work)
        return SummaryWriter(str(self.work), purge_step=step + 1, flush_secs=10)

    def provenance(self, samples: int) -> dict[str, Any]:
        return {"command": self.command, "scene": self.scene, "seed": self.seed, "samples": samples}

    @contextlib.contextmanager
    def checkpoints(self, state: Callable[[], dict[str, Any]]) -> Iterator[Callable[[], None]]:
        """Gives a function that saves when a save is due. Leaving saves too, also on Ctrl-C."""
        saved = time.monotonic()

        def save_if_due() -> None:
            nonlocal saved
            if time.monotonic() - saved > CHECKPOINT_SECONDS:
                self._save(state())
                saved = time.monotonic()

        try:
            yield save_if_due
        except KeyboardInterrupt:
            self._save(state())
            raise
        self._save(state())

    def _save(self, state: dict[str, Any]) -> None:
        partial = self.work / "checkpoint.partial"
        torch.save({"command": self.command, "inputs": self.inputs, **state}, partial)
        partial.replace(self.work / "checkpoint.pt")

    def restore(self) -> dict[str, Any] | None:
        path = self.work / "checkpoint.pt"
        if not path.exists():
            return None
        state: dict[str, Any] = torch.load(path, map_location="cpu", weights_only=True)
        if state["command"] != self.command:
            raise InputError(
                f"{self.work} belongs to another run: {state['command']}. "
                "Repeat that to resume it, or choose another --out."
            )
        if state["inputs"] != self.inputs:
            raise InputError(
                f"The scene, or another file that it needs, has changed since {self.work} began. "
                "Choose another --out."
            )
        return state

    def export(self, network: torch.nn.Module, examples: torch.Tensor, manifest: Manifest) -> None:
        save_model(network, examples, manifest, self.model)


def save_model(
    network: torch.nn.Module, examples: torch.Tensor, manifest: Manifest, folder: Path
) -> None:
    """The model appears whole, and only if its graph agrees with torch on the examples."""
    if folder.exists():
        raise InputError(f"{folder} exists already. Choose another folder, or remove it.")
    make_folder(folder.parent)
    network = network.cpu().eval()
    with tempfile.TemporaryDirectory(prefix=".export-", dir=folder.parent) as beside:
        staging = Path(beside, "model")
        staging.mkdir()
        onnx.save(_graph(network, examples), staging / GRAPH)
        (staging / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")
        with torch.no_grad():
            expected = network(examples).numpy()
        exported = load_model(staging, type(manifest))(examples.numpy())
        np.testing.assert_allclose(exported, expected, rtol=1e-3, atol=1e-4, equal_nan=False)
        staging.rename(folder)


def _graph(network: torch.nn.Module, examples: torch.Tensor) -> onnx.ModelProto:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(io.StringIO()):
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
