"""One port: its type, and how text and blackboard values become that type."""

import enum
import itertools
import types
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, Protocol, TypeVar, Union, get_args, get_origin

from pydantic import ConfigDict, TypeAdapter, ValidationError

from pegwright.errors import quoted, suggest
from pegwright.units import Unit, parse_quantity

REQUIRED: Any = object()
"""The default of a port that has none."""

_LENIENT = ConfigDict(arbitrary_types_allowed=True, coerce_numbers_to_str=True, allow_inf_nan=False)
_BOUNDS = {"gt": ">", "ge": ">=", "lt": "<", "le": "<="}


class Mark(enum.Enum):
    """What an annotation can say about a port besides its type."""

    OUTPUT = enum.auto()
    INPUT = enum.auto()
    KEY_WITHOUT_BRACES = enum.auto()


_T = TypeVar("_T")
Out = Annotated[_T, Mark.OUTPUT]
"""`height: Out[float]` is a port that the node writes."""
InOut = Annotated[_T, Mark.OUTPUT, Mark.INPUT]
"""`count: InOut[int]` is a port that the node reads and writes."""


@dataclass(frozen=True)
class PortType:
    """An annotation, taken apart."""

    base: Any
    metadata: tuple[Any, ...] = ()
    takes_none: bool = False

    @classmethod
    def of(cls, annotation: Any) -> "PortType":
        origin, arguments = get_origin(annotation), get_args(annotation)
        if origin is Annotated:
            inner = cls.of(arguments[0])
            return cls(inner.base, (*inner.metadata, *arguments[1:]), inner.takes_none)
        if origin in (Union, types.UnionType) and types.NoneType in arguments:
            others = tuple(option for option in arguments if option is not types.NoneType)
            inner = cls.of(Union[others])  # noqa: UP007
            return cls(inner.base, inner.metadata, takes_none=True)
        return cls(object if annotation is Any else annotation)

    @cached_property
    def unit(self) -> str | None:
        return next((item.symbol for item in self.metadata if isinstance(item, Unit)), None)

    @cached_property
    def constraints(self) -> tuple[Any, ...]:
        return tuple(item for item in self.metadata if not isinstance(item, Unit | Mark))

    @cached_property
    def bounds(self) -> list[str]:
        """The range, in pieces such as `> 0`."""
        # pydantic's Field() keeps its bounds one level down.
        items = [part for item in self.constraints for part in getattr(item, "metadata", [item])]
        return [
            f"{sign} {getattr(item, name):g}"
            for item, (name, sign) in itertools.product(items, _BOUNDS.items())
            if isinstance(getattr(item, name, None), int | float)
        ]

    @cached_property
    def choices(self) -> dict[str, object]:
        """The values of an enum or a `Literal`, by their spelling."""
        if isinstance(self.base, enum.EnumMeta):
            return dict(self.base.__members__)
        is_literal = get_origin(self.base) is Literal
        return {str(choice): choice for choice in get_args(self.base) if is_literal}

    @cached_property
    def is_list(self) -> bool:
        return (get_origin(self.base) or self.base) in (list, tuple, Sequence)

    @cached_property
    def item(self) -> "PortType | None":
        """The type of a list's items."""
        arguments = get_args(self.base)
        return PortType.of(arguments[0]) if self.is_list and arguments else None

    @cached_property
    def name(self) -> str:
        arguments = ["..." if a is ... else PortType.of(a).name for a in get_args(self.base)]
        if self.is_list and arguments:
            return f"{self.base.__name__}[{', '.join(arguments)}]"
        if get_origin(self.base) is Literal:
            return "|".join(self.choices)
        name = "any" if self.base is object else getattr(self.base, "__name__", str(self.base))
        return f"{name} [{self.unit}]" if self.unit else name

    def convert(self, value: object) -> Any:
        """`value` as this type. Raises ValueError with a message for the tree's author."""
        is_unchecked = self.base is object or Protocol in getattr(self.base, "__bases__", ())
        if is_unchecked or (value is None and self.takes_none):
            return value
        if isinstance(value, int | float) and (self.is_list or hasattr(self.base, "from_text")):
            value = str(value)  # a SubTree passes any text that looks like a number as one
        candidate = self._parse(value) if isinstance(value, str) else value
        if type(candidate) is self.base and self.base is not float and not self.constraints:
            return candidate
        try:
            return self._validator.validate_python([candidate])[0]
        except ValidationError as error:
            raise ValueError(self._explain(value, error)) from None

    @cached_property
    def _validator(self) -> TypeAdapter[list[Any]]:
        item: Any = Annotated[self.base, *self.constraints] if self.constraints else self.base
        # Inside a list, because pydantic refuses a configuration for a bare dataclass or model.
        return TypeAdapter(list[item], config=_LENIENT)

    def _parse(self, text: str) -> object:
        if hasattr(self.base, "from_text"):
            try:
                return self.base.from_text(text)
            except ValueError:
                raise
            except Exception as error:
                raise ValueError(f"{self.name} cannot read {quoted(text)}: {error!r}") from error
        if self.is_list:
            items = [item.strip() for item in text.strip().removesuffix(";").split(";")]
            item_types = [PortType.of(a) for a in get_args(self.base) if a is not ...]
            pairs = zip(items, itertools.cycle(item_types or [PortType(str)]))
            return [item_type._parse(item) for item, item_type in pairs] if text.strip() else []
        if self.unit:
            return parse_quantity(text, self.unit)
        if self.choices:
            by_value = {str(getattr(c, "value", c)): c for c in self.choices.values()}
            return (by_value | self.choices).get(text.strip(), text)
        return text if self.base is str else text.strip()

    def _explain(self, value: object, error: ValidationError) -> str:
        found, detail = quoted(value), error.errors()[0]
        if self.choices:
            nearest = suggest(str(value), self.choices)
            return f"{found} is not one of {', '.join(self.choices)}.{nearest}"
        if self.bounds and detail["type"].startswith(("greater_than", "less_than")):
            allowed = f"{' and '.join(self.bounds)} {self.unit or ''}".strip()
            return f"{found} is out of range. It must be {allowed}."
        wanted = {int: "a whole number", float: "a number", bool: "true or false", str: "text"}
        if self.base in wanted and detail["type"].endswith(("_parsing", "_type", "_from_float")):
            return f"{found} is not {wanted[self.base]}."
        return f"{found} is not a valid {self.name}: {detail['msg']}."


@dataclass(frozen=True, eq=False)
class Port:
    """A node's named input or output."""

    name: str
    type: PortType
    default: Any = REQUIRED
    attribute: str = ""
    """The Python spelling, which differs for a keyword: `if_` is the port `if`."""
    description: str = ""

    @cached_property
    def is_output(self) -> bool:
        return Mark.OUTPUT in self.type.metadata

    @cached_property
    def is_input(self) -> bool:
        return not self.is_output or Mark.INPUT in self.type.metadata

    @cached_property
    def is_required(self) -> bool:
        return self.is_input and self.default is REQUIRED

    @cached_property
    def names_a_key(self) -> bool:
        return Mark.KEY_WITHOUT_BRACES in self.type.metadata

    @property
    def default_text(self) -> str:
        """The default as a tree file would spell it; empty if there is none."""
        return "" if self.default is REQUIRED or self.default is None else _spell(self.default)


def _spell(value: object) -> str:
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.12g}"
    return ";".join(map(_spell, value)) if isinstance(value, list | tuple) else str(value)
