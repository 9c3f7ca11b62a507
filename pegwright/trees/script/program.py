"""Compiles a script to closures, once, for any blackboard."""

import functools
from collections.abc import Callable
from typing import Any, Self

from pegwright.errors import quoted
from pegwright.trees.runtime.blackboard import UNSET, Blackboard
from pegwright.trees.script import values

_Evaluate = Callable[[Blackboard], Any]
_CONSTANTS = {"true": 1, "false": 0}


class ScriptError(ValueError):
    """A script met a value that it cannot work with."""


class Program:
    """A compiled script. As a port's type, it has the script checked at load."""

    def __init__(self, source: str) -> None:
        from pegwright.trees.script.grammar import parse

        self.source = source
        self.reads: set[str] = set()
        """Keys and enum members whose value the script needs."""
        self.creates: set[str] = set()
        """Keys on the left of `:=`."""
        self.replaces: set[str] = set()
        """Keys on the left of `=`, which must exist."""
        self._statements = [self._compile(part) for part in parse(source).children]

    @staticmethod
    @functools.lru_cache(maxsize=1024)
    def from_text(text: str) -> "Program":
        return Program(text)

    def run(self, blackboard: Blackboard) -> Any:
        """Runs every statement and returns the value of the last."""
        return self._run(blackboard, lambda value: value)

    def test(self, blackboard: Blackboard) -> bool:
        """Runs the script as a condition."""
        return bool(self._run(blackboard, values.is_true))

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __str__(self) -> str:
        return self.source

    def _run(self, blackboard: Blackboard, finish: Callable[[Any], Any]) -> Any:
        try:
            for statement in self._statements:
                value = statement(blackboard)
            return finish(value)
        except (ValueError, OverflowError) as error:
            raise ScriptError(f"in {quoted(self.source)}, {error}.") from None

    def _compile(self, syntax: Any) -> _Evaluate:
        parts = syntax.children
        match syntax.data:
            case "number":
                return _constant(_read_number(parts[0]))
            case "text":
                return _constant(parts[0][1:-1])
            case "name" if parts[0] in _CONSTANTS:
                return _constant(_CONSTANTS[parts[0]])
            case "name":
                self.reads.add(str(parts[0]))
                return functools.partial(_look_up, str(parts[0]))
            case "unary":
                operate, operand = values.UNARY[parts[0]], self._compile(parts[1])
                return lambda blackboard: operate(operand(blackboard))
            case "choice":
                test, then, otherwise = map(self._compile, parts)
                return functools.partial(_choose, test, then, otherwise)
            case "assignment":
                key, sign = str(parts[0]), str(parts[1])
                if key in _CONSTANTS:
                    raise ValueError(f"'{key}' cannot be assigned to. '==' compares.")
                {":=": self.creates, "=": self.replaces}.get(sign, self.reads).add(key)
                return functools.partial(_assign, key, sign, self._compile(parts[2]))
        first, *others = map(self._compile, parts[::2])
        steps = list(zip(map(str, parts[1::2]), others, strict=True))
        return functools.partial(_compare if syntax.data == "comparison" else _fold, first, steps)


def _read_number(text: str) -> object:
    return int(text, 16) if text[:2] in ("0x", "0X") else values.number_or_text(text)


def _constant(value: object) -> _Evaluate:
    return lambda blackboard: value


def _look_up(key: str, blackboard: Blackboard) -> Any:
    if key in blackboard.enums:
        return blackboard.enums[key]
    value = blackboard.entry(key).value
    if value is UNSET:
        raise ValueError(f"the key '{key}' has no value yet")
    return values.plain(value)


def _choose(test: _Evaluate, then: _Evaluate, otherwise: _Evaluate, blackboard: Blackboard) -> Any:
    value = test(blackboard)
    holds = bool(value) if isinstance(value, str) else values.is_true(value)
    return then(blackboard) if holds else otherwise(blackboard)


def _fold(first: _Evaluate, steps: list[tuple[str, _Evaluate]], blackboard: Blackboard) -> Any:
    """Left to right. As in BehaviorTree.CPP, `&&` and `||` evaluate both sides."""
    value = first(blackboard)
    for sign, operand in steps:
        value = values.BINARY[sign](value, operand(blackboard))
    return value


def _compare(first: _Evaluate, steps: list[tuple[str, _Evaluate]], blackboard: Blackboard) -> float:
    """`a < b < c` means `a < b && b < c`."""
    left = first(blackboard)
    for sign, operand in steps:
        right = operand(blackboard)
        if not values.compare(sign, left, right, blackboard.enums):
            return 0.0
        left = right
    return 1.0


def _assign(key: str, sign: str, operand: _Evaluate, blackboard: Blackboard) -> Any:
    entry = blackboard.entry(key)
    if sign == "=" and entry.value is UNSET and not entry.has_port:
        raise ValueError(f"the key '{key}' does not exist yet; ':=' creates it")
    value = operand(blackboard)
    if sign not in (":=", "="):
        value = values.BINARY[sign[0]](_look_up(key, blackboard), value)
    entry.write(values.keeping_type(entry.value, value))
    return entry.value
