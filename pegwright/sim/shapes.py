"""The collision shapes of the cell as convex pieces, from which both engines are built."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from pegwright.cell.parts import MM, Part, Pin
from pegwright.cell.pose import Array

# Every face of a bore stands half the clearance off the pin, so the pin's freedom is a regular
# polygon round the true circle: with 12 faces, at most 3.5% too wide. 12 also meets every side of
# a square and of a triangle.
BORE_FACES = 12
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


def block_box(part: Part) -> Box:
    """The block as the plate and the hand meet it. Only pins are slim enough for the bores."""
    return Box(np.array([0, 0, -part.block[2] / 2]), part.block)


def at_height(outline: Array, z: float) -> Array:
    return np.column_stack([outline, np.full(len(outline), z)])


def _shrunk(outline: Array, inset: float) -> Array:
    return shapely.get_coordinates(shapely.Polygon(outline).buffer(-inset, join_style="mitre"))[:-1]


def pin_hull(part: Part, pin: Pin, inset: float = 0.0) -> Array:
    """The corners of a pin in the peg's frame, with every face moved inwards by `inset`."""
    outline = pin.centre + _shrunk(pin.outline, inset)
    return np.vstack([at_height(outline, inset), at_height(outline, part.pin_length)])


def peg_inertia(part: Part) -> tuple[Array, Array]:
    """The centre of mass, and the moments about it for 1 kg, with pins as bars of their area."""
    boxes = peg_boxes(part)
    for pin in part.pins:
        side = np.sqrt(shapely.Polygon(pin.outline).area)
        size = np.array([side, side, part.pin_length])
        boxes.append(Box(np.append(pin.centre, part.pin_length / 2), size))
    centres, sizes = np.array([b.centre for b in boxes]), np.array([b.size for b in boxes])
    shares = sizes.prod(1) / sizes.prod(1).sum()
    centre = shares @ centres
    spread = shares @ (sizes**2 / 12 + (centres - centre) ** 2)
    return centre, spread.sum() - spread


def bore_outline(pin: Pin, gap: float, faces: int = BORE_FACES, fillet: float = 0.0) -> Array:
    """The corners of the polygon whose faces all stand `gap` off the filleted pin."""
    angles = np.arange(faces) * 2 * np.pi / faces
    normals = np.column_stack([np.cos(angles), np.sin(angles)])
    reach = (normals @ _shrunk(pin.outline, fillet).T).max(1) + fillet + gap
    pairs = np.column_stack([np.arange(faces) - 1, np.arange(faces)])
    corners: Array = pin.centre + np.linalg.solve(normals[pairs], reach[pairs][..., None])[..., 0]
    return corners


@lru_cache(maxsize=4)
def hole_wedges(part: Part, inset: float = 0.0) -> list[Array]:
    """The block as convex pieces, one behind each face of each bore.

    `inset` moves the block's real faces inwards, for an engine that pads every piece. The seams
    stay in place, so that padded pieces overlap there and leave no groove to catch a pin.
    """
    gap, bevel = part.clearance_mm * MM / 2 + inset, inset * (np.sqrt(2) - 1)
    chamfer = part.chamfer_mm * MM + bevel - inset if part.chamfer_mm else 0.0
    top, bottom = -inset, -part.block[2]
    angles = (np.arange(BORE_FACES) - 0.5) * 2 * np.pi / BORE_FACES
    seams = np.column_stack([np.cos(angles), np.sin(angles)])
    wedges = []
    for pin in part.pins:
        share = _share_of_block(part, pin, inset)
        wall, rim = (bore_outline(pin, g, fillet=inset) for g in (gap, gap + chamfer))
        for face in range(BORE_FACES):
            ends = [face - 1, face]
            sector = shapely.Polygon([*rim[ends], *(rim[ends] + seams[ends])[::-1]])
            face_top = shapely.get_coordinates(sector & share)[:-1]
            layers = (face_top, top), (face_top, bottom), (wall[ends], top - chamfer)
            wedges.append(np.vstack([at_height(*at) for at in (*layers, (wall[ends], bottom))]))
    return wedges


def _share_of_block(part: Part, pin: Pin, inset: float) -> BaseGeometry:
    """The pin's cell of the power diagram: convex, and together they tile the block."""
    x, y = part.block[:2] / 2 - inset
    share: BaseGeometry = shapely.box(-x, -y, x, y)
    for other in part.pins:
        if other is not pin:
            distance = np.linalg.norm(other.centre - pin.centre)
            towards = (other.centre - pin.centre) / distance
            along = np.array([-towards[1], towards[0]])
            reach = (distance**2 + pin.radius**2 - other.radius**2) / (2 * distance)
            border = pin.centre + towards * reach
            ends = np.array([border - along, border + along])
            share &= shapely.Polygon([*ends, *(ends - towards)[::-1]])
    return share
