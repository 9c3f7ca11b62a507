"""The hand, the table and the peg as convex pieces, from which both engines are built."""

from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from pegwright.cell.parts import LEDGE, MM, Part
from pegwright.cell.pins import Pin
from pegwright.cell.pose import Array

TABLE_FRICTION = 0.5


@dataclass(frozen=True)
class Box:
    centre: Array
    size: Array


def _box(low_mm: tuple[float, float, float], high_mm: tuple[float, float, float]) -> Box:
    low, high = np.array(low_mm) * MM, np.array(high_mm) * MM
    return Box((low + high) / 2, high - low)


# The workspace keeps the rest of the arm away from the table, so only the hand collides.
PALM = _box((-31.6, -102, -25.9), (31.6, 102, 66))
TABLE = _box((-300, -600, -50), (900, 600, 0))


def finger_boxes(side: int) -> list[Box]:
    """The pad, 17.5 × 18.5 mm, and the shank of the finger on the +y (1) or -y (-1) side."""
    boxes = _box((-8.75, 0, 35.75), (8.75, 14, 54.25)), _box((-10.5, 2.5, 0), (10.5, 26, 35.75))
    return [Box(box.centre * (1, side, 1), box.size) for box in boxes]


def peg_boxes(part: Part) -> list[Box]:
    """The plate and the handle."""
    plate_top = part.pin_length + part.plate[2]
    return [
        Box(np.array([0, 0, plate_top - part.plate[2] / 2]), part.plate),
        Box(np.array([0, 0, plate_top + part.handle[2] / 2]), part.handle),
    ]


def holder_boxes(part: Part) -> list[Box]:
    """Two rails under the ends of the plate, in the standing peg's frame, if it needs them."""
    size = np.array([2 * LEDGE, part.plate[1], part.pin_length])
    sides = (1, -1) if part.needs_holder else ()
    return [Box(np.array([side * part.plate[0], 0, size[2]]) / 2, size) for side in sides]


def block_box(part: Part) -> Box:
    """The block as the plate and the hand meet it. Only pins are slim enough for the bores."""
    return Box(np.array([0, 0, -part.block[2] / 2]), part.block)


def at_height(outline: Array, z: float) -> Array:
    return np.column_stack([outline, np.full(len(outline), z)])


def shrunk(outline: Array, inset: float) -> Array:
    return shapely.get_coordinates(shapely.Polygon(outline).buffer(-inset, join_style="mitre"))[:-1]


def convex_pieces(area: BaseGeometry) -> list[Array]:
    """The corners of few convex polygons that tile an area."""
    pieces: list[BaseGeometry] = []
    for piece in shapely.get_parts(shapely.constrained_delaunay_triangles(area)):
        while neighbour := next((other for other in pieces if _is_convex(other | piece)), None):
            pieces.remove(neighbour)
            piece = (piece | neighbour).convex_hull
        pieces.append(piece)
    return [shapely.get_coordinates(piece)[:-1] for piece in pieces]


def _is_convex(area: BaseGeometry) -> bool:
    return bool(area.convex_hull.area < area.area * (1 + 1e-9))


def pin_hulls(part: Part, pin: Pin, inset: float = 0.0) -> list[Array]:
    """A pin's convex pieces in the peg's frame, with every outer face moved in by `inset`."""
    outline = pin.centre + shrunk(pin.outline, inset)
    pieces = convex_pieces(shapely.Polygon(outline)) if pin.shape == "polygon" else [outline]
    return [np.vstack([at_height(p, inset), at_height(p, part.pin_length)]) for p in pieces]


def peg_inertia(part: Part) -> tuple[Array, Array]:
    """The centre of mass, and the moments about it for 1 kg, with pins as bars of their area."""
    boxes = peg_boxes(part)
    for pin in part.pins:
        section = shapely.Polygon(pin.outline)
        size = np.append(np.sqrt([section.area] * 2), part.pin_length)
        middle = pin.centre + shapely.get_coordinates(section.centroid)[0].round(9)
        boxes.append(Box(np.append(middle, part.pin_length / 2), size))
    centres, sizes = np.array([b.centre for b in boxes]), np.array([b.size for b in boxes])
    shares = sizes.prod(1) / sizes.prod(1).sum()
    centre = shares @ centres
    spread = shares @ (sizes**2 / 12 + (centres - centre) ** 2)
    return centre, spread.sum() - spread
