"""Keeps arrays that took long to make, so that an interrupted command need not make them again."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import numpy as np

from pegwright.whole_files import replacing, writing

Arrays = TypeVar("Arrays")  # a dataclass whose fields are arrays


def keep(path: Path, arrays: Arrays) -> Arrays:
    with replacing(path) as new, writing(path):
        np.savez(new, **vars(arrays))
    return arrays


def kept(path: Path, kind: type[Arrays], make: Callable[[], Arrays]) -> Arrays:
    """What the .npz file holds. One that is absent or damaged is made anew."""
    # The errors of zipfile and numpy share no other base.
    with suppress(Exception), path.open("rb") as file, np.load(file) as arrays:
        return kind(**arrays)
    return keep(path, make())
