"""Checks an output's name before the work that fills it."""

from pathlib import Path

from pegwright.errors import InputError


def check_free(path: Path, force: bool) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give a file's name.")
    if path.exists() and not force:
        raise InputError(f"{path} exists. Choose another name, or give --force.")
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}.")
