"""Opens the versioned JSON that evaluations and recordings begin with."""

from codecs import BOM_UTF8
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import from_json

from pegwright.errors import InputError, printable, quoted

Stored = TypeVar("Stored")


def open_stored(
    path: str | Path, data: bytes, make: Callable[[Any], Stored], version: int, kind: str, hint: str
) -> Stored:
    """`kind` is such as "an evaluation", and `hint` the command that writes one."""

    def refusal(why: str) -> InputError:
        return InputError(f"{path} is not {kind}, or is damaged{why}. Make one with `{hint}`.")

    try:
        fields = from_json(data.removeprefix(BOM_UTF8))
        found = fields["format"]
    except (ValueError, LookupError, TypeError):
        raise refusal(" or cut short") from None
    if isinstance(found, int) and found > version:
        raise InputError(
            f"{path} has format {quoted(found)}, and this Pegwright reads format {version}. "
            "Update Pegwright."
        )
    try:
        return make(fields)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise refusal(printable(f" ({place}: {first['msg']})")) from None
