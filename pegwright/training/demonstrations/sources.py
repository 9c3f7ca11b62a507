"""Finds and reads the demonstrations that a user names."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from pegwright.cell.pose import Array
from pegwright.errors import InputError
from pegwright.training.demonstrations.demonstration import cut_insertion
from pegwright.training.demonstrations.recordings import read_recorded
from pegwright.training.demonstrations.spreadsheets import read_csv

MOST_DEMONSTRATIONS = 100  # aligning compares every pair
_READERS = {".csv": read_csv, ".tsv": read_csv, ".mcap": read_recorded}


def find_demonstrations(names: Sequence[Path]) -> list[Path]:
    """A folder stands for the demonstrations in it. A file that is named twice counts once."""
    files: dict[str, Path] = {}
    for name in names:
        if not os.path.lexists(name):
            raise InputError(f"{name}: no such file or folder.")
        found = sorted(name.glob("[!.]*")) if name.is_dir() else [name]
        found = [path for path in found if path.suffix.lower() in _READERS]
        if not found:
            raise InputError(
                f"{name} holds no demonstrations. Give .csv or .mcap files, or a folder of them."
            )
        files |= {os.path.realpath(path): path for path in found}
    if len(files) > MOST_DEMONSTRATIONS:
        raise InputError(
            f"These are {len(files)} demonstrations. Give at most {MOST_DEMONSTRATIONS}; "
            "ten are usually enough."
        )
    return list(files.values())


def read_insertions(files: Iterable[Path], pin_length: float) -> list[Array]:
    """Reports the mistakes of all files at once."""
    insertions, mistakes = [], []
    for path in files:
        try:
            insertions.append(cut_insertion(_READERS[path.suffix.lower()](path), pin_length))
        except InputError as error:
            mistakes.append(str(error))
    if mistakes:
        raise InputError("\n".join(mistakes))
    return insertions
