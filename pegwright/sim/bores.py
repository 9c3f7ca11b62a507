"""The block round its bores as convex pieces, from which both engines are built."""

from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from pegwright.cell.parts import MM, Part
from pegwright.cell.pins import Pin
from pegwright.cell.pose import Array
from pegwright.sim.shapes import at_height, convex_pieces, shrunk

# Every face of a bore stands half the clearance off the pin, so the pin's freedom is a regular
# polygon round the true circle: with 12 faces, at most 3.5% too wide. 12 also meets every side of
# a square and of a triangle. A polygon's bore follows the polygon's own sides.
BORE_FACES = 12
_SLIVER = (0.05 * MM) ** 2


def bore_outline(pin: Pin, gap: float, faces: int = BORE_FACES, fillet: float = 0.0) -> Array:
    """The corners of the polygon whose faces all stand `gap` off the filleted pin."""
    if pin.shape == "polygon":
        corners, moves = pin.mitres
        return corners + max(gap, 1e-6) * moves
    angles = np.arange(faces) * 2 * np.pi / faces
    normals = np.column_stack([np.cos(angles), np.sin(angles)])
    reach = (normals @ shrunk(pin.outline, fillet).T).max(1) + fillet + gap
    pairs = np.column_stack([np.arange(faces) - 1, np.arange(faces)])
    outline: Array = pin.centre + np.linalg.solve(normals[pairs], reach[pairs][..., None])[..., 0]
    return outline


@lru_cache(maxsize=16)
def hole_wedges(part: Part, inset: float = 0.0) -> list[Array]:
    """The block as convex pieces, one behind each face of each bore.

    `inset` moves the block's real faces inwards, for an engine that pads every piece. The seams
    stay in place, so that padded pieces overlap there and leave no groove to catch a pin.
    """
    gap, bevel = part.clearance_mm * MM / 2 + inset, inset * (np.sqrt(2) - 1)
    chamfer = part.chamfer_mm * MM + bevel - inset if part.chamfer_mm else 0.0
    top, bottom = -inset, -part.block[2]
    wedges = []
    for pin in part.pins:
        share = _share_of_block(part, pin, inset)
        wall, rim = (bore_outline(pin, g, fillet=inset) for g in (gap, gap + chamfer))
        sectors = [_sector(pin, rim, face) & share for face in range(len(rim))]
        for face, sector in enumerate(sectors):
            ends, face_top = [face - 1, face], shapely.get_coordinates(sector)[:-1]
            layers = (face_top, top), (face_top, bottom), (wall[ends], top - chamfer)
            wedges.append(np.vstack([at_height(*at) for at in (*layers, (wall[ends], bottom))]))
        if pin.shape == "polygon":  # the sectors of a notch end early
            covered = shapely.union_all([shapely.Polygon(rim), *sectors]).buffer(1e-7, 1)
            for piece in convex_pieces(share - covered):
                if shapely.Polygon(piece).area > _SLIVER:
                    wedges.append(np.vstack([at_height(piece, top), at_height(piece, bottom)]))
    return wedges


def _left_of(point: Array, direction: Array) -> shapely.Polygon:
    """A half-plane, as far as any block reaches."""
    along = direction / np.linalg.norm(direction)
    ends = np.array([point - along, point + along])
    return shapely.Polygon([*ends, *(ends + (-along[1], along[0]))[::-1]])


def _sector(pin: Pin, rim: Array, face: int) -> BaseGeometry:
    """What lies behind one face of the rim, between the seams at its ends."""
    ends = [face - 1, face]
    if pin.shape != "polygon":
        angles = (np.arange(BORE_FACES) - 0.5) * 2 * np.pi / BORE_FACES
        seams = np.column_stack([np.cos(angles), np.sin(angles)])
        return shapely.Polygon([*rim[ends], *(rim[ends] + seams[ends])[::-1]])
    (start, end), (first, second) = rim[ends], pin.mitres[1][ends]
    sector = _left_of(end, start - end) & _left_of(start, first) & _left_of(end, -second)
    # In a notch, it ends where it would meet the bore again.
    across = sector.buffer(-1e-7) & shapely.Polygon(rim)
    if across.is_empty:
        return sector
    normal = (end - start)[::-1] * (1, -1) / np.linalg.norm(end - start)
    depth = ((shapely.get_coordinates(across) - start) @ normal).min()
    return sector & _left_of(start + depth * normal, end - start)


def _share_of_block(part: Part, pin: Pin, inset: float) -> BaseGeometry:
    """The pin's cell of the power diagram: convex, and together they tile the block."""
    x, y = part.block[:2] / 2 - inset
    share: BaseGeometry = shapely.box(-x, -y, x, y)
    for other in part.pins:
        if other is not pin:
            distance = np.linalg.norm(other.centre - pin.centre)
            towards = (other.centre - pin.centre) / distance
            along = np.array([-towards[1], towards[0]])
            own, others = (part.rim_radius(each) for each in (pin, other))
            reach = (distance**2 + own**2 - others**2) / (2 * distance)
            border = pin.centre + towards * reach
            ends = np.array([border - along, border + along])
            share &= shapely.Polygon([*ends, *(ends - towards)[::-1]])
    return share
