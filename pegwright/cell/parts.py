"""The nominal shapes of the peg and the hole.

The peg's frame lies in the plane of its pin tips and the hole's in its top face, both with z up.
"""

from functools import cached_property
from itertools import combinations
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from pegwright.cell.pose import Array, Pose

MM = 1e-3
PartName = Literal["peg", "hole"]
Across = Annotated[float, Field(ge=3, le=30)]
Offset = Annotated[float, Field(ge=-60, le=60)]


class Spec(BaseModel):
    """Settings read from a file, where an unknown key is a mistake."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    # pydantic's own comparison would trip over the arrays that properties have cached.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._values() == other._values()

    def __hash__(self) -> int:
        return hash(self._values())

    def _values(self) -> tuple[object, ...]:
        return tuple(getattr(self, name) for name in type(self).model_fields)


class Pin(Spec):
    shape: Literal["round", "square", "triangle", "ellipse"]
    size_mm: Across | tuple[Across, Across]  # diameter, side, or an ellipse's two axes
    at_mm: tuple[Offset, Offset]

    @model_validator(mode="after")
    def _size_suits_shape(self) -> Self:
        if isinstance(self.size_mm, tuple) != (self.shape == "ellipse"):
            example = "two numbers, as in [12, 8]" if self.shape == "ellipse" else "one number"
            raise ValueError(f"size_mm of a pin of shape {self.shape} must be {example}")
        return self

    @property
    def centre(self) -> Array:
        return np.multiply(self.at_mm, MM, dtype=float)

    @property
    def outline(self) -> Array:
        """Corners [m] about the pin's centre, anticlockwise."""
        corners, first, radius = {
            "round": (48, 0.0, 0.5),
            "ellipse": (48, 0.0, 0.5),
            "square": (4, np.pi / 4, 1 / np.sqrt(2)),
            "triangle": (3, 0.0, 1 / np.sqrt(3)),
        }[self.shape]
        angles = first + np.arange(corners) * 2 * np.pi / corners
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        outline: Array = circle * radius * np.array(self.size_mm) * MM
        return outline

    @property
    def radius(self) -> float:
        """Of the circle round the pin."""
        return float(np.linalg.norm(self.outline, axis=1).max())


class Part(Spec):
    """A peg and the hole that it fits. The plate and the block grow to hold the pins."""

    pins: Annotated[tuple[Pin, ...], Field(min_length=1, max_length=8)]
    pin_length_mm: Annotated[float, Field(ge=5, le=40)]
    clearance_mm: Annotated[float, Field(ge=-1, le=3)]  # diametral; negative makes pins too large
    chamfer_mm: Annotated[float, Field(ge=0, le=3)]
    mass_kg: Annotated[float, Field(ge=0.05, le=1)]

    @model_validator(mode="after")
    def _bores_are_apart(self) -> Self:
        rim = 1.1 * (self.clearance_mm / 2 + self.chamfer_mm) + 0.25
        for (i, first), (j, second) in combinations(enumerate(self.pins, 1), 2):
            needed = (first.radius + second.radius) * 1.04 / MM + 2 * rim
            if np.linalg.norm(first.centre - second.centre) / MM < needed:
                raise ValueError(
                    f"the bores of pins {i} and {j} run into each other. "
                    f"Put their centres at least {needed:.1f} mm apart"
                )
        return self

    @property
    def pin_length(self) -> float:
        return self.pin_length_mm * MM

    @cached_property
    def tip_outline(self) -> Array:
        """The corners of all pins, (corners, 2), in the peg's frame."""
        return np.vstack([pin.centre + pin.outline for pin in self.pins])

    @cached_property
    def plate(self) -> Array:
        extent = np.abs(self.tip_outline).max(0)
        size: Array = np.append(np.maximum(2 * (extent + 2 * MM), (56 * MM, 44 * MM)), 8 * MM)
        return size

    @cached_property
    def handle(self) -> Array:
        return np.array([30 * MM, 20 * MM, 32 * MM])

    @cached_property
    def block(self) -> Array:
        return np.append(self.plate[:2] + (24 * MM, 16 * MM), self.pin_length + 5 * MM)

    def standing(self, which: PartName, x: float, y: float, yaw: float) -> Pose:
        """The pose of a part that stands upright on the table."""
        return Pose.at(x, y, self.block[2] if which == "hole" else 0.0, yaw=yaw)

    @property
    def grasp_height(self) -> float:
        """Of the place on the handle for the middle of the pads, above the pin tips."""
        return float(self.pin_length + self.plate[2] + 18 * MM)

    @property
    def contact_height(self) -> float:
        """The tool height below which a held peg, even a tilted one, may meet the block."""
        return float(self.block[2] + self.grasp_height + 10 * MM)
