"""The error for everything that a user can put right, and the wording of its messages."""

import difflib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

_MOST_COMPARED = 1000  # words searched for a near miss
_MOST_LISTED = 30


class InputError(Exception):
    """A file, name or option is wrong. The message says where, what, and what would work."""


def quoted(value: object) -> str:
    """A user's value, fit for one line of a message."""
    text = repr(value)
    return text if len(text) <= 70 else f"{text[:66]}...{text[-1]}"


def printable(text: str) -> str:
    """`text` with control characters spelt out, so that it cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def listed(names: Iterable[str]) -> str:
    """Names from a user's file, fit for a message however many there are."""
    first = list(islice(names, _MOST_LISTED + 1))
    return ", ".join(first[:_MOST_LISTED]) + (", ..." if len(first) > _MOST_LISTED else "")


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence, with a space before it, that offers the nearest known word; or nothing."""
    by_lower_case = {name.lower(): name for name in islice(known, _MOST_COMPARED) if name != word}
    nearest = difflib.get_close_matches(word[:100].lower(), by_lower_case, n=1)
    return f" Did you mean '{by_lower_case[nearest[0]]}'?" if nearest else ""


def indentation_advice(text: str, line: int) -> str:
    """For YAML that fails at `line`. Two usual causes cannot be seen in an editor."""
    nearby = "".join(text.split("\n")[max(line - 2, 0) : line])
    if "\t" in nearby:
        return "Indent with spaces, not tabs."
    if "\u00a0" in nearby:
        return "There is a no-break space here or on the line above. Retype it."
    return "Check the indentation, brackets and quotes."


def is_file(path: str | Path) -> bool:
    """For a name that a user wrote. `Path.is_file` raises if it is overlong or not allowed."""
    return os.path.isfile(path)  # noqa: PTH113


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
