"""The error for everything that a user can put right."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(Exception):
    """A file, name or option is wrong. The message says where, what, and what would work."""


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
