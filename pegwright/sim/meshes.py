"""The parts as triangles, for drawing. Each mesh has the shape (triangles, 3, 3)."""

import numpy as np
import shapely

from pegwright.cell.parts import MM, Part
from pegwright.cell.pose import Array, Pose
from pegwright.sim import shapes
from pegwright.sim.bores import bore_outline
from pegwright.sim.shapes import at_height

_DRAWN_FACES = 36


def _band(lower: Array, upper: Array) -> Array:
    """The wall between two anticlockwise rings, facing outwards."""
    next_lower, next_upper = np.roll(lower, -1, axis=0), np.roll(upper, -1, axis=0)
    halves = (lower, next_lower, next_upper), (lower, next_upper, upper)
    return np.vstack([np.stack(half, axis=1) for half in halves])


def _lid(face: shapely.Polygon, z: float) -> Array:
    """A level face, facing up."""
    triangles = shapely.orient_polygons(shapely.constrained_delaunay_triangles(face))
    return at_height(shapely.get_coordinates(triangles), z).reshape(-1, 4, 3)[:, :3]


def _prism(outline: Array, low: float, high: float, openings: list[Array] | None = None) -> Array:
    top, bottom = (
        _lid(shapely.Polygon(outline, openings), high),
        _lid(shapely.Polygon(outline), low),
    )
    wall = _band(at_height(outline, low), at_height(outline, high))
    return np.vstack([wall, top, bottom[:, ::-1]])


def box_mesh(box: shapes.Box, openings: list[Array] | None = None) -> Array:
    low, high = box.centre - box.size / 2, box.centre + box.size / 2
    outline = np.array([low[:2], (high[0], low[1]), high[:2], (low[0], high[1])])
    return _prism(outline, low[2], high[2], openings)


def disc_mesh(radius: float, height: float) -> Array:
    angles = np.arange(_DRAWN_FACES) * 2 * np.pi / _DRAWN_FACES
    return _prism(radius * np.column_stack([np.cos(angles), np.sin(angles)]), 0, height)


def peg_mesh(part: Part) -> Array:
    pins = [_prism(pin.centre + pin.outline, 0, part.pin_length) for pin in part.pins]
    return np.vstack([*map(box_mesh, shapes.peg_boxes(part)), *pins])


def holder_mesh(part: Part) -> Array:
    """Empty for a peg that needs no holder."""
    return np.vstack([np.empty((0, 3, 3)), *map(box_mesh, shapes.holder_boxes(part))])


def strut_mesh(start: Array, end: Array, radius: float) -> Array:
    """A round bar between two points."""
    along = end - start + (0, 0, 1e-9)
    length = float(np.linalg.norm(along))
    aim = Pose.at(pitch=np.arccos(along[2] / length), yaw=np.arctan2(along[1], along[0]))
    bar: Array = disc_mesh(radius, length) @ aim.rotation.T + start
    return bar


def hole_meshes(part: Part) -> tuple[Array, Array]:
    """The block with its chamfers, and the insides of the bores."""
    gap, chamfer, floor = part.clearance_mm * MM / 2, part.chamfer_mm * MM, 0.2 * MM - part.block[2]
    rims, bevels, insides = [], [], []
    for pin in part.pins:
        wall, rim = (bore_outline(pin, g, _DRAWN_FACES) for g in (gap, gap + chamfer))
        rims.append(rim)
        bevels.append(_band(at_height(wall, -chamfer), at_height(rim, 0))[:, ::-1])
        insides.append(_band(at_height(wall, floor), at_height(wall, -chamfer))[:, ::-1])
        insides.append(_lid(shapely.Polygon(wall), floor))
    return np.vstack([box_mesh(shapes.block_box(part), rims), *bevels]), np.vstack(insides)
