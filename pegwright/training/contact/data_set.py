"""Keeps episodes and fitted recognisers in a folder, so that each is made once."""

import hashlib
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray

from pegwright.errors import make_folder
from pegwright.runs.workers import Workers, map_in_order
from pegwright.sim.scene import Scene
from pegwright.training.contact.gathering import Readings, gather
from pegwright.training.storage import kept

_FORMAT = 1  # raise it when an episode's motions or columns, the features or a method change


@dataclass(frozen=True)
class _Fit:
    graph: NDArray[np.uint8]
    seconds: float


class DataSet:
    """Each scene has a folder of its own under `work`."""

    def __init__(self, scene: Scene, work: Path) -> None:
        digest = hashlib.sha256(f"{_FORMAT}{scene.model_dump_json()}".encode()).hexdigest()
        self._scene, self._folder = scene, work / f"episodes-{digest[:12]}"
        make_folder(self._folder)

    def episodes(self, seeds: Iterable[int], workers: Workers) -> Iterator[Readings]:
        """One for each seed, in order."""
        return map_in_order(self._episode, seeds, workers, "the episode of seed {}")

    def fitted(self, key: str, fit: Callable[[], onnx.ModelProto]) -> tuple[onnx.ModelProto, float]:
        """A graph, and the CPU seconds that it took. `key` tells it from the scene's others."""

        def timed() -> _Fit:
            began = time.process_time()
            graph = np.frombuffer(fit().SerializeToString(), np.uint8)
            return _Fit(graph, time.process_time() - began)

        stored = kept(self._folder / f"{key}.npz", _Fit, timed)
        return onnx.load_from_string(stored.graph.tobytes()), float(stored.seconds)

    def _episode(self, seed: int) -> Readings:
        return kept(self._folder / f"{seed}.npz", Readings, partial(gather, self._scene, seed))
