"""The files that commands write, none of which replaces another unasked."""

import os
from pathlib import Path
from typing import Annotated

import typer

from pegwright.errors import InputError
from pegwright.whole_files import write_whole, writing

Force = Annotated[bool, typer.Option("--force", help="Replace a file that exists.")]


def check_free(path: Path, force: bool) -> None:
    """Refuses an output's name before the work that fills it."""
    with writing(path):
        if path.is_dir():
            raise InputError(f"{path} is a folder. Give a file's name.")
        if path.is_symlink() and not path.exists():
            raise InputError(f"{path} is a link that leads nowhere. Choose another name.")
        if path.exists() and not force:
            raise InputError(f"{path} exists. Choose another name, or give --force.")
        if not path.parent.is_dir():
            raise InputError(f"{path}: there is no folder {path.parent}.")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise InputError(f"{path}: cannot be written: the place is read-only.")


def write_file(path: Path, content: str | bytes, force: bool) -> None:
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    check_free(path, force)
    write_whole(path, data)
    print(f"Wrote {path}")
