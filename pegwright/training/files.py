"""What a training run leaves in its folder: checkpoints, curves and the exported model."""

import io
import os
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import filelock
import torch
from torch.utils.tensorboard import SummaryWriter

from pegwright.errors import InputError, make_folder
from pegwright.models import Manifest
from pegwright.training.onnx_models import taken
from pegwright.training.torch_models import save_network
from pegwright.whole_files import write_whole, writing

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

    @property
    def _checkpoint(self) -> Path:
        return self.work / "checkpoint.pt"

    def is_finished(self) -> bool:
        """Whether this very run has made its model. Another's model or checkpoint is an error."""
        exists, begun = os.path.lexists(self.model), self.restore() is not None
        if exists and not begun:
            raise taken(self.model)
        return exists

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keeps other commands out of `work`. The system ends the claim if this one is killed."""
        make_folder(self.work)
        with writing(self.work):
            try:
                held = filelock.FileLock(self.work / "lock").acquire(blocking=False)
            except filelock.Timeout:
                raise InputError(
                    f"Another command is training {self.model}. "
                    "Let it end, or choose another --out."
                ) from None
        with held:
            yield

    def curves(self, step: int) -> SummaryWriter:
        """Drops what an interrupted run logged after its last checkpoint, at `step`."""
        make_folder(self.work)
        return SummaryWriter(str(self.work), purge_step=step + 1, flush_secs=10)

    def provenance(self, samples: int) -> dict[str, Any]:
        return {"command": self.command, "scene": self.scene, "seed": self.seed, "samples": samples}

    @contextmanager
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
        except (KeyboardInterrupt, SystemExit):
            self._save(state())
            raise
        self._save(state())

    def _save(self, state: dict[str, Any]) -> None:
        file = io.BytesIO()  # torch's own writer would report a full disk without its cause
        torch.save({"command": self.command, "inputs": self.inputs, **state}, file)
        write_whole(self._checkpoint, file.getvalue())

    def restore(self) -> dict[str, Any] | None:
        path = self._checkpoint
        if not os.path.lexists(path):
            return None
        try:
            with zipfile.ZipFile(path) as archive:  # torch itself ignores the checksums
                if archive.testzip():
                    raise zipfile.BadZipFile
            state: dict[str, Any] = torch.load(path, map_location="cpu", weights_only=True)
            command, inputs = state["command"], state["inputs"]
        except Exception:  # zipfile's and torch's errors share no other base
            raise InputError(
                f"{path} is damaged, or cannot be read. Remove it to train from the start, "
                "or choose another --out."
            ) from None
        if command != self.command:
            raise InputError(
                f"{self.work} belongs to another run: {command}. "
                "Repeat that to resume it, or choose another --out."
            )
        if inputs != self.inputs:
            raise InputError(
                f"The scene, or another file that it needs, has changed since {self.work} began. "
                "Choose another --out."
            )
        return state

    def export(self, network: torch.nn.Module, examples: torch.Tensor, manifest: Manifest) -> None:
        save_network(network, examples, manifest, self.model)
