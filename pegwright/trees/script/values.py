"""What scripts compute with: numbers and text, under BehaviorTree.CPP's rules."""

import enum
import math
import numbers
import operator
import re
from collections.abc import Callable, Mapping
from typing import Any

from pegwright.errors import quoted
from pegwright.units import NUMBER

TOLERANCE = 2.0**-23
"""Numbers this close are equal. It is the epsilon of a C++ float."""

_LONGEST_TEXT = 1_000_000  # `s += s` doubles on every tick
_NUMBER = re.compile(NUMBER)
_WHOLE_NUMBER = re.compile(r"[-+]?[0-9]{1,18}")
_TRUTHS = {"true": 1, "True": 1, "TRUE": 1, "false": 0, "False": 0, "FALSE": 0}


def plain(value: Any) -> Any:
    """A blackboard value as scripts see it: enums and numpy's scalars become Python's own."""
    if type(value) in (float, int, str, bool):
        return value
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, numbers.Real):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    return value.item() if getattr(value, "shape", None) == () else value


def number_or_text(text: str) -> int | float | str:
    """The number that `text` spells, or else the text."""
    if _WHOLE_NUMBER.fullmatch(text):
        return int(text)
    return float(text) if _NUMBER.fullmatch(text) else text


def as_number(value: object) -> float:
    if isinstance(value, str):
        value = _TRUTHS.get(value, number_or_text(value))
    if not isinstance(value, int | float):
        raise ValueError(f"{quoted(value)} is not a number")
    return float(value)


def as_integer(value: object) -> int:
    number = as_number(value)
    if not number.is_integer():
        raise ValueError(f"{quoted(value)} is not a whole number")
    return int(number)


def as_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6f}"  # as C++'s to_string
    if not isinstance(value, int | str):
        raise ValueError(f"{quoted(value)} is neither text nor a number")
    return value if isinstance(value, str) else str(int(value))


def is_true(value: object) -> bool:
    return as_number(value) != 0


def keeping_type(old: object, new: Any) -> Any:
    """`new` in the type of the `old` value that it replaces, where that loses nothing."""
    if not isinstance(old, int | float) or not isinstance(new, int | float | str):
        return new
    number = as_number(new)
    if isinstance(old, bool) and number in (0, 1):
        return bool(number)
    return int(number) if isinstance(old, int) and number.is_integer() else number


def compare(sign: str, left: Any, right: Any, enums: Mapping[str, object]) -> bool:
    if not (isinstance(left, str) and isinstance(right, str)):
        left, right = (
            as_number(enums.get(side, side) if isinstance(side, str) else side)
            for side in (left, right)
        )
        if sign in ("==", "!="):
            return math.isclose(left, right, rel_tol=0, abs_tol=TOLERANCE) == (sign == "==")
    return bool(_COMPARISONS[sign](left, right))


def _join(left: object, right: object) -> str:
    text = as_text(left) + as_text(right)
    if len(text) > _LONGEST_TEXT:
        raise ValueError(f"the text has grown past {_LONGEST_TEXT:,} characters")
    return text


def _add(left: object, right: object) -> float | str:
    if isinstance(left, str) and isinstance(right, str):
        return _join(left, right)
    return as_number(left) + as_number(right)


def _divide(left: object, right: object) -> float:
    dividend, divisor = as_number(left), as_number(right)
    # Dividing by zero gives an infinity or NaN, as in C++.
    return dividend / divisor if divisor else dividend * math.copysign(math.inf, divisor)


_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "+": _add,
    "-": lambda left, right: as_number(left) - as_number(right),
    "*": lambda left, right: as_number(left) * as_number(right),
    "/": _divide,
    "..": _join,
    "&": lambda left, right: float(as_integer(left) & as_integer(right)),
    "|": lambda left, right: float(as_integer(left) | as_integer(right)),
    "^": lambda left, right: float(as_integer(left) ^ as_integer(right)),
    "&&": lambda left, right: float(is_true(left) & is_true(right)),
    "||": lambda left, right: float(is_true(left) | is_true(right)),
}
UNARY: dict[str, Callable[[Any], float]] = {
    "-": lambda value: -as_number(value),
    "!": lambda value: float(not is_true(value)),
    "~": lambda value: float(~as_integer(value)),
}
