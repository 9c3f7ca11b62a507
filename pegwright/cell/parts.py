"""The nominal shapes of the peg and the hole.

The peg's frame lies in the plane of its pin tips and the hole's in its top face, both with z up.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from pegwright.cell.pins import MM as MM
from pegwright.cell.pins import Pin
from pegwright.cell.pose import Array, Pose
from pegwright.cell.spec import Spec

PartName = Literal["peg", "hole"]

LEDGE = 4 * MM  # of the plate, at each end, that rests on a holder
# A peg that would topple when tilted by less than this starts in a holder.
_STABLE_TILT = 0.25


class Part(Spec):
    """A peg and the hole that it fits. The plate and the block grow to hold the pins."""

    pins: Annotated[tuple[Pin, ...], Field(min_length=1, max_length=8)]
    pin_length_mm: Annotated[float, Field(ge=5, le=40)]
    clearance_mm: Annotated[float, Field(ge=-1, le=3)]  # diametral; negative makes pins too large
    chamfer_mm: Annotated[float, Field(ge=0, le=3)]
    mass_kg: Annotated[float, Field(ge=0.05, le=1)]

    @model_validator(mode="after")
    def _bores_are_possible(self) -> Self:
        for (i, first), (j, second) in combinations(enumerate(self.pins, 1), 2):
            needed = self.rim_radius(first) + self.rim_radius(second)
            if np.linalg.norm(first.centre - second.centre) < needed:
                raise ValueError(
                    f"the bores of pins {i} and {j} run into each other. "
                    f"Put their centres at least {needed / MM + 0.05:.1f} mm apart"
                )
        rim = (self.clearance_mm / 2 + self.chamfer_mm + 0.15) * MM
        for number, pin in enumerate(self.pins, 1):
            if pin.shape == "polygon" and self.clearance_mm < 0:
                raise ValueError(f"pin {number} is a polygon, which needs a clearance of 0 or more")
            if pin.shape == "polygon" and not pin.can_grow_by(rim):
                raise ValueError(
                    f"a notch of pin {number} is too small for the block to reach into. "
                    "Widen it, or reduce clearance_mm and chamfer_mm"
                )
        return self

    def rim_radius(self, pin: Pin) -> float:
        """Of a circle round the pin's bore, its chamfer, and half of the thinnest wall."""
        return pin.radius * 1.04 + (1.1 * (self.clearance_mm / 2 + self.chamfer_mm) + 0.25) * MM

    @property
    def pin_length(self) -> float:
        return self.pin_length_mm * MM

    @cached_property
    def tip_outline(self) -> Array:
        """The corners of all pins, (corners, 2), in the peg's frame."""
        return np.vstack([pin.centre + pin.outline for pin in self.pins])

    @cached_property
    def needs_holder(self) -> bool:
        """Whether the pins' tips give too small a footing, about the handle's axis."""
        angles = np.radians(np.arange(360))
        footing = (self.tip_outline @ np.array([np.cos(angles), np.sin(angles)])).max(0).min()
        centre_of_mass = self.pin_length + 12 * MM
        return bool(footing < _STABLE_TILT * centre_of_mass)

    @cached_property
    def plate(self) -> Array:
        extent = np.abs(self.tip_outline).max(0) + (self.needs_holder * (LEDGE + MM), 0)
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


def contact_height(parts: Sequence[Part]) -> float:
    """As for one part, but among several a held peg may also meet another that is seated."""
    seated = max(part.plate[2] + part.handle[2] + part.block[2] for part in parts)
    among = len(parts) > 1
    return float(max(part.contact_height + among * (seated - part.block[2]) for part in parts))
