"""Quantities written with a unit, such as `5 mm`."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal

from pegwright.errors import quoted

_DEGREE = math.pi / 180
_SIZES_IN_SI: dict[str, dict[str, float]] = {
    "a length": {"m": 1, "cm": 1e-2, "mm": 1e-3, "um": 1e-6, "µm": 1e-6, "μm": 1e-6},
    "an angle": {"rad": 1, "mrad": 1e-3, "deg": _DEGREE, "°": _DEGREE},
    "a time": {"s": 1, "ms": 1e-3, "min": 60},
    "a force": {"N": 1, "mN": 1e-3, "kN": 1e3},
    "a torque": {"Nm": 1, "mNm": 1e-3, "Nmm": 1e-3},
    "a mass": {"kg": 1, "g": 1e-3},
    "a speed": {"m/s": 1, "cm/s": 1e-2, "mm/s": 1e-3},
    "an angular speed": {"rad/s": 1, "deg/s": _DEGREE, "°/s": _DEGREE},
    "a stiffness": {"N/m": 1, "N/mm": 1e3},
    "an angular stiffness": {"Nm/rad": 1, "Nm/deg": 1 / _DEGREE},
    "a frequency": {"Hz": 1, "kHz": 1e3},
}
DIMENSIONS = {unit: dimension for dimension, sizes in _SIZES_IN_SI.items() for unit in sizes}
"""What each known unit measures."""

NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_QUANTITY = re.compile(rf"({NUMBER})\s*(.*)", re.DOTALL)


@dataclass(frozen=True)
class Unit:
    """Marks a port as a quantity: `Metres = Annotated[float, Unit("m")]`."""

    symbol: str

    def __post_init__(self) -> None:
        if self.symbol not in DIMENSIONS:
            raise ValueError(f"Unknown unit '{self.symbol}'. Units: {', '.join(DIMENSIONS)}")


def parse_quantity(text: str, unit: str) -> float:
    """The number of `unit`s in `text`. A bare number is in `unit` already.

    Raises ValueError, with a message for the tree's author, on anything else.
    """
    dimension = DIMENSIONS[unit]
    sizes = _SIZES_IN_SI[dimension]
    match = _QUANTITY.fullmatch(text.strip().replace("−", "-"))
    written = (match[2] or unit) if match else ""
    if match and written in sizes:
        # In decimal, or 9 mm would be a hair more than 0.009 m and fail a range that ends there.
        value = float(Decimal(str(float(match[1]))) * Decimal(str(sizes[written] / sizes[unit])))
        if math.isfinite(value):
            return value
    found = f"{DIMENSIONS[written]}, " if written in DIMENSIONS and written not in sizes else ""
    spellings = ", ".join(symbol for symbol in sizes if symbol.isascii())
    decimals = " Decimals take a point." if written.startswith(",") else ""
    raise ValueError(
        f"{quoted(text)} is {found}not {dimension}. "
        f"Write a number of {unit}, or a number and one of {spellings}.{decimals}"
    )
