"""The numeric ports of a tree that a search may turn, each over a range."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pegwright.errors import InputError, quoted, suggest
from pegwright.trees import Plan, parse_quantity
from pegwright.trees.checks.blueprint import Blueprint
from pegwright.trees.port import Port

# What the author allows, which is not for a search to loosen unasked.
_LIMITS = ("timeout", "max_force")
_HANDY_UNITS = {"m": "mm", "m/s": "mm/s", "rad": "deg", "rad/s": "deg/s"}
_LOGARITHMIC_RATIO = 8.0
_SMALLEST, _LARGEST = 1e-12, 1e12  # of a range's ends, but for 0


@dataclass(frozen=True)
class Knob:
    """One port of one node. The search sees its range as 0 to 1."""

    tree: str
    place: int  # of the node, in its tree's order of writing
    node: Blueprint
    port: Port
    start: float | None
    low: float
    high: float

    @property
    def name(self) -> str:
        return f"{self.node.name}.{self.port.name}"

    @property
    def where(self) -> str:
        return f"{self.node.element.file}:{self.node.element.line_of(self.port.name)}"

    def share_of_start(self) -> float:
        if self.start is None:
            return 0.5
        value = min(max(self.start, self.low), self.high)
        if self._is_logarithmic:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)

    def text_at(self, share: float) -> str:
        """As a tree file spells it. Episodes run this text, and so the very value that is saved."""
        if self._is_logarithmic:
            value = self.low * math.pow(self.high / self.low, share)
        else:
            value = self.low + share * (self.high - self.low)
        value = min(max(value, self.low), self.high)
        text = self.spell(value)
        fits = self.port.type.base is int or self.low <= self.read(text) <= self.high
        return text if fits else repr(value)

    def spell(self, value: float) -> str:
        if self.port.type.base is int:
            return str(round(value))
        unit = self.port.type.unit
        handy = _HANDY_UNITS.get(unit or "", unit)
        size = parse_quantity(f"1 {handy}", unit) if unit else 1.0
        return f"{float(f'{value / size:.3g}'):g} {handy or ''}".strip()

    def read(self, text: str) -> float:
        unit = self.port.type.unit
        return parse_quantity(text, unit) if unit else float(text)

    @property
    def _is_logarithmic(self) -> bool:
        return 0 < self.low * _LOGARITHMIC_RATIO <= self.high


def choose_knobs(plan: Plan, choices: Sequence[str]) -> list[Knob]:
    """Each choice is `NODE`, `NODE.PORT` or `NODE.PORT=LOW..HIGH`. Raises InputError."""
    knobs = all_knobs(plan)
    if not choices:
        usual = [knob for knob in knobs if _is_usual(knob)]
        own = [knob for knob in usual if knob.node.element.file == plan.files[0]]
        if not usual:
            raise InputError(f"{plan.files[0]}: nothing is tuned by default. {_listing(knobs)}")
        return [_searchable(knob) for knob in own or usual]
    chosen: dict[tuple[str, int, str], Knob] = {}
    for choice in choices:
        chosen |= {(k.tree, k.place, k.port.name): k for k in _chosen(choice, knobs)}
    return [_searchable(knob) for knob in chosen.values()]


def _searchable(knob: Knob) -> Knob:
    if not all(end == 0 or _SMALLEST <= abs(end) <= _LARGEST for end in (knob.low, knob.high)):
        raise InputError(
            f"{knob.where}: the range of {knob.name} is too extreme to search. "
            f"Give ends that are 0, or from {_SMALLEST:g} to {_LARGEST:g} in size."
        )
    return knob


def all_knobs(plan: Plan) -> list[Knob]:
    """The numeric inputs that no key feeds, in the main tree and in those that it calls."""
    knobs, trees = [], [(plan.name, plan.root)]
    for tree, root in trees:
        for place, node in enumerate(_walk(root)):
            if node.subtree and node.subtree.name not in dict(trees):
                trees.append((node.subtree.name, node.below[0]))
            for name, port in node.type.ports.items():
                if port.is_input and port.type.base in (int, float) and name not in node.keys:
                    value = node.literals.get(name, port.default)
                    start = value if isinstance(value, int | float) else None
                    knobs.append(Knob(tree, place, node, port, start, *_range(port, start)))
    return knobs


def _walk(node: Blueprint) -> Iterator[Blueprint]:
    yield node
    for child in node.children:
        yield from _walk(child)


def _declared_range(port: Port) -> tuple[float, float]:
    low, high = -math.inf, math.inf
    for sign, number in map(str.split, port.type.bounds):
        # An open end is kept off by a step too small to matter.
        inset = 0.0 if "=" in sign else 1.0 if port.type.base is int else 1e-9
        if sign.startswith(">"):
            low = max(low, float(number) + inset)
        else:
            high = min(high, float(number) - inset)
    return low, high


def _range(port: Port, start: float | None) -> tuple[float, float]:
    """A port's own, or without both ends, from half to twice its value. Empty if there is none."""
    low, high = _declared_range(port)
    if math.isfinite(high - low):
        return max(low, high / 100) if 0 < low <= 1e-9 else low, high
    half, twice = sorted(((start or 0) / 2, (start or 0) * 2))
    low, high = max(low, half), min(high, twice)
    return (math.ceil(low), math.floor(high)) if port.type.base is int else (low, high)


def _is_usual(knob: Knob) -> bool:
    """Whether it is tuned without being named."""
    low, high = _declared_range(knob.port)
    return (
        not knob.node.type.is_built_in
        and knob.port.name not in _LIMITS
        and knob.start is not None
        and knob.low < knob.high
        and (math.isfinite(high - low) or knob.port.name in knob.node.literals)
    )


def _chosen(choice: str, knobs: list[Knob]) -> list[Knob]:
    name, has_range, span = (part.strip() for part in choice.partition("="))
    if not has_range and (whole := [k for k in knobs if k.node.name == name and _is_usual(k)]):
        return whole
    named = [k for k in knobs if name in (k.name, f"{k.node.type.tag}.{k.port.name}")]
    if not named:
        nearest = suggest(name, {knob.name for knob in knobs})
        raise InputError(
            f"--port {quoted(name)}: the tree has no such number to tune.{nearest} "
            f"A port that reads a key cannot be tuned. {_listing(knobs)}"
        )
    if has_range:
        return [_with_range(knob, span) for knob in named]
    for knob in named:
        if knob.low >= knob.high:
            raise InputError(
                f"{knob.where}: {name} has no range to search. Write --port {name}=LOW..HIGH."
            )
    return named


def _with_range(knob: Knob, span: str) -> Knob:
    where, ends = f"--port {knob.name}={span}", span.split("..")
    if len(ends) != 2:
        raise InputError(f"{where}: write the range as LOW..HIGH, such as 0.5mm..2mm.")
    try:
        low, high = (knob.port.type.convert(end) for end in ends)
    except ValueError as error:
        raise InputError(f"{where}: {error}") from None
    if low >= high:
        raise InputError(f"{where}: the first end must be below the second. Give each its unit.")
    return replace(knob, low=low, high=high)


def _listing(knobs: list[Knob]) -> str:
    if not knobs:
        return "The tree has no numeric ports."
    return "`--list` shows the ports that --port can name."
