"""The cell's bodies as indexed triangles, for views that are drawn in a browser."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pegwright.cell.arm import Arm
from pegwright.cell.panda import PANDA
from pegwright.cell.pose import Array, Ids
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
    """For each of `arm_frames`. The coarse ones are the collision hulls: 3,000 triangles in all.

    A page may be opened far from the URDF's meshes, so arms other than the Panda are plain bars.
    """
    bars = [] if arm == PANDA else [[_indexed(bar, _WHITE)] for bar in link_bars(arm)]
    visuals = *(() if bars else (visual for (visual,) in link_visuals(arm))), *HAND_VISUALS
    return bars + [_read_obj(collision_file(v) if coarse else find_file(v.file)) for v in visuals]


def _indexed(triangles: Array, colour: Colour) -> Mesh:
    corners = triangles.reshape(-1, 3)
    return Mesh(corners, np.arange(len(corners)).reshape(-1, 3), colour)


def _read_obj(path: Path) -> list[Mesh]:
    """The white faces and the dark ones. The Panda's files hold only triangles."""
    text, library = path.read_text(), path.with_suffix(".mtl")
    materials = library.read_text() if library.exists() else ""
    greens = dict(re.findall(r"newmtl (\S+).*?\nKd \S+ (\S+)", materials, re.DOTALL))
    vertices = np.array(re.findall(r"\nv +(\S+) (\S+) (\S+)", text), dtype=float)
    faces: dict[Colour, list[tuple[str, ...]]] = {}
    for section in text.split("\nusemtl "):
        colour = _DARK if float(greens.get(section.split(maxsplit=1)[0], 1)) < 0.5 else _WHITE
        faces.setdefault(colour, []).extend(re.findall(r"\nf +(\d+)\S* (\d+)\S* (\d+)", section))
    return [
        Mesh(vertices, np.array(corners, dtype=np.intp) - 1, colour)
        for colour, corners in faces.items()
        if corners
    ]
