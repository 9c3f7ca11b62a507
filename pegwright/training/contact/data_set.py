"""Keeps gathered episodes in a folder, so that each is simulated once."""

import hashlib
import zipfile
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from pegwright.errors import make_folder
from pegwright.runs.workers import map_in_order
from pegwright.sim.scene import Scene
from pegwright.training.contact.gathering import Readings, gather

_FORMAT = 1  # raise it when an episode's motions or columns change


def episodes(scene: Scene, work: Path, seeds: Iterable[int], workers: int) -> Iterator[Readings]:
    """One for each seed, in order. Each scene has a folder of its own under `work`."""
    digest = hashlib.sha256(f"{_FORMAT}{scene.model_dump_json()}".encode()).hexdigest()
    folder = work / f"episodes-{digest[:12]}"
    make_folder(folder)
    return map_in_order(partial(_episode, scene, folder), seeds, workers)


def _episode(scene: Scene, folder: Path, seed: int) -> Readings:
    path = folder / f"{seed}.npz"
    try:
        with path.open("rb") as file, np.load(file) as arrays:
            return Readings(arrays["senses"], arrays["facts"])
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):  # absent, or cut short
        readings = gather(scene, seed)
    np.savez(path, senses=readings.senses, facts=readings.facts)
    return readings
