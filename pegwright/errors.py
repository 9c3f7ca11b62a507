"""The error for everything that a user can put right."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class InputError(Exception):
    """A file, name or option is wrong. The message says where, what, and what would work."""


def quoted(value: object) -> str:
    """A user's value, fit for one line of a message."""
    text = repr(value)
    return text if len(text) <= 70 else f"{text[:66]}...{text[-1]}"


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made: {error.strerror}.") from None


@contextmanager
def missing_extra(extra: str) -> Iterator[None]:
    """Turns a failed import into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            f"This needs {error.name}, which is not installed. "
            f"In Pegwright's folder, run: pip install '.[{extra}]'"
        ) from None
