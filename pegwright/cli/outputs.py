"""The files that commands write, none of which replaces another unasked."""

import contextlib
import errno
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from pegwright.errors import InputError

Force = Annotated[bool, typer.Option("--force", help="Replace a file that exists.")]


def check_free(path: Path, force: bool) -> None:
    """Refuses an output's name before the work that fills it."""
    with _writing(path):
        if path.is_dir():
            raise InputError(f"{path} is a folder. Give a file's name.")
        if os.path.lexists(path) and not force:
            raise FileExistsError
        if not path.parent.is_dir():
            raise InputError(f"{path}: there is no folder {path.parent}.")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))


def write_file(path: Path, content: str | bytes, force: bool) -> None:
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    check_free(path, force)
    with _writing(path), path.open("wb" if force else "xb") as file:
        file.write(data)
    print(f"Wrote {path}")


@contextlib.contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except FileExistsError:
        raise InputError(f"{path} exists. Choose another name, or give --force.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}.") from None
