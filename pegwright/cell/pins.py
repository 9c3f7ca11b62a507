"""The cross-sections of pins."""

from functools import cached_property
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from pegwright.cell.pose import Array
from pegwright.cell.spec import Spec

MM = 1e-3
Across = Annotated[float, Field(ge=3, le=30)]
Offset = Annotated[float, Field(ge=-60, le=60)]
Corners = Annotated[tuple[tuple[Offset, Offset], ...], Field(min_length=3, max_length=32)]

_THINNEST_MM = 1.0
# A sharper corner gets more faces in its bore, so that none stands off by over 1.1 times the gap.
_SHARPEST_TURN = np.radians(49)


class Pin(Spec):
    shape: Literal["round", "square", "triangle", "ellipse", "polygon"]
    size_mm: Across | tuple[Across, Across] | None = None  # diameter, side, or an ellipse's axes
    corners_mm: Corners | None = None  # of a polygon, about `at_mm`
    at_mm: tuple[Offset, Offset]

    @model_validator(mode="after")
    def _size_suits_shape(self) -> Self:
        if self.shape == "polygon":
            if self.corners_mm is None or self.size_mm is not None:
                raise ValueError(
                    "a polygon takes corners_mm and no size_mm, as in [[-3, -1], [3, -1], [0, 4]]"
                )
            _check_polygon(self.corners_mm)
        elif self.corners_mm is not None:
            raise ValueError("corners_mm is for a pin of shape polygon")
        elif not isinstance(self.size_mm, tuple if self.shape == "ellipse" else float):
            example = "two numbers, as in [12, 8]" if self.shape == "ellipse" else "one number"
            raise ValueError(f"size_mm of a pin of shape {self.shape} must be {example}")
        return self

    @property
    def centre(self) -> Array:
        return np.multiply(self.at_mm, MM, dtype=float)

    @cached_property
    def outline(self) -> Array:
        """Corners [m] about the pin's centre, anticlockwise."""
        if self.corners_mm:
            import shapely

            polygon = shapely.orient_polygons(shapely.Polygon(self.corners_mm).simplify(1e-3))
            return shapely.get_coordinates(polygon)[:-1] * MM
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
        """Of the circle round the pin, about its centre."""
        return float(np.linalg.norm(self.outline, axis=1).max())

    @cached_property
    def mitres(self) -> tuple[Array, Array]:
        """Corners in the peg's frame, and how each moves when every face moves out by 1."""
        edges = np.roll(self.outline, -1, axis=0) - self.outline
        bearings = np.arctan2(-edges[:, 0], edges[:, 1])  # of the outward normals
        corners, moves = [], []
        for corner, before, after in zip(self.outline, np.roll(bearings, 1), bearings, strict=True):
            turn = (after - before + np.pi) % (2 * np.pi) - np.pi
            steps = max(1, int(np.ceil(turn / _SHARPEST_TURN)))
            for middle in before + (np.arange(steps) + 0.5) * turn / steps:
                corners.append(self.centre + corner)
                moves.append(np.array([np.cos(middle), np.sin(middle)]) / np.cos(turn / steps / 2))
        return np.array(corners), np.array(moves)

    def can_grow_by(self, gap: float) -> bool:
        """Whether the outline keeps all its faces, so that no notch of the bore closes up."""
        import shapely

        corners, moves = self.mitres
        grown = corners + gap * moves
        before, after = (np.roll(ring, -1, axis=0) - ring for ring in (corners, grown))
        return bool(((before * after).sum(1) >= 0).all()) and shapely.Polygon(grown).is_valid


def _check_polygon(corners: tuple[tuple[float, float], ...]) -> None:
    import shapely

    polygon = shapely.Polygon(corners)
    if not polygon.is_valid:
        raise ValueError("the polygon's sides cross. List the corners in order round the outline")
    across = 2 * shapely.minimum_bounding_radius(polygon)
    if not 3 <= round(across, 1) <= 30:
        raise ValueError(f"the polygon is {across:.1f} mm across, and a pin may be 3 to 30 mm")
    core = polygon.buffer(-0.49 * _THINNEST_MM, join_style="mitre")
    if core.is_empty or core.geom_type != "Polygon":
        raise ValueError(f"the polygon is too thin. Make it at least {_THINNEST_MM:g} mm thick")
