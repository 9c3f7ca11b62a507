"""The cell's bodies as indexed triangles, for views that are drawn in a browser."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import trimesh

from pegwright.cell.arm import Arm, Visual
from pegwright.cell.panda import MESHES
from pegwright.cell.pose import Array, Ids, Pose
from pegwright.sim import meshes
from pegwright.sim.arm_meshes import (
    HAND_VISUALS,
    collision_file,
    find_file,
    link_bars,
    link_visuals,
)
from pegwright.sim.scene import Scene

Colour = tuple[int, int, int]

_PEG, _BLOCK, _BORES = (234, 138, 36), (84, 124, 178), (34, 50, 76)
_WHITE, _DARK = (238, 240, 243), (62, 66, 72)
_COARSE_GRID = 0.015  # m


@dataclass(frozen=True)
class Mesh:
    vertices: Array
    faces: Ids
    colour: Colour


def body_meshes(scene: Scene) -> list[list[Mesh]]:
    """For each of a snapshot's bodies."""
    bodies = []
    for part in scene.kit.values():
        block, bores = meshes.hole_meshes(part)
        bodies += [
            [_indexed(meshes.peg_mesh(part), _PEG)],
            [_indexed(bores, _BORES), _indexed(block, _BLOCK)],
            [_indexed(meshes.holder_mesh(part), _DARK)] if part.needs_holder else [],
        ]
    return bodies


def arm_meshes(arm: Arm, coarse: bool) -> list[list[Mesh]]:
    """For each of `arm_frames`. A link is a plain bar if its files cannot be read here.

    The coarse ones have a few thousand triangles in all.
    """
    links = [
        [mesh for visual in visuals for mesh in _read(visual, coarse)] or [_indexed(bar, _WHITE)]
        for visuals, bar in zip(link_visuals(arm), link_bars(arm), strict=True)
    ]
    return links + [_read(visual, coarse) for visual in HAND_VISUALS]


def _indexed(triangles: Array, colour: Colour) -> Mesh:
    corners = triangles.reshape(-1, 3)
    return Mesh(corners, np.arange(len(corners)).reshape(-1, 3), colour)


def _read(visual: Visual, coarse: bool) -> list[Mesh]:
    """A mesh for each of the file's materials."""
    has_hull = coarse and visual.file.startswith(MESHES)
    try:
        file = collision_file(visual) if has_hull else find_file(visual.file)
        pieces: list[Any] = trimesh.load_scene(file, process=False).dump()
        scaled = [piece.apply_scale(visual.scale) for piece in pieces]
        origin = Pose.at(*visual.origin)
        found = [Mesh(origin.apply(p.vertices), np.array(p.faces), _colour(p)) for p in scaled]
    except Exception:  # each format's reader has errors of its own
        return []
    found = [mesh for mesh in found if np.isfinite(mesh.vertices).all()]
    return [_thinned(mesh) for mesh in found] if coarse and not has_hull else found


def _colour(piece: Any) -> Colour:
    is_dark = piece.visual.kind == "texture" and piece.visual.material.main_color[:3].max() < 100
    return _DARK if is_dark else _WHITE


def _thinned(mesh: Mesh) -> Mesh:
    """The vertices in each cube of a grid become one, and triangles that collapse are dropped."""
    cubes = np.round(mesh.vertices / _COARSE_GRID)
    _, merged, counts = np.unique(cubes, axis=0, return_inverse=True, return_counts=True)
    merged, sums = merged.ravel(), np.zeros((len(counts), 3))
    np.add.at(sums, merged, mesh.vertices)
    faces = merged[mesh.faces]
    whole = (faces != np.roll(faces, 1, axis=1)).all(1)
    return Mesh(sums / counts[:, None], np.unique(faces[whole], axis=0), mesh.colour)
