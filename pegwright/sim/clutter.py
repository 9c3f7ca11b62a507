"""What makes a cell hard to see: other objects, colours, a patterned table and a card in the way.

All of it is drawn only. The objects are lower than the block and stand clear of the parts, so an
assembly passes over them, and the card hangs by the lens.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from pegwright.cell.camera import Camera, Picture, Window, to_pixels
from pegwright.cell.parts import MM
from pegwright.cell.pose import Array, Pose
from pegwright.sim import meshes, shapes
from pegwright.sim.scene import Clutter

# Length, width and height in mm, and whether the object is round.
_OBJECTS = (
    (70, 45, 20, False),
    (50, 40, 22, False),
    (110, 14, 10, False),
    (30, 30, 22, False),
    (85, 55, 4, False),
    (60, 60, 15, True),
    (35, 35, 22, True),
    (18, 18, 12, True),
)
_CLEAR_OF_PARTS = 0.115
_PATTERN_PIXELS, _PATTERN_SPAN = 384, 1.2


@dataclass(frozen=True, eq=False)
class Decor:
    tints: Array  # (3, 3): added to the colours of the table, the peg and the hole
    objects: list[tuple[int, Pose, Array]]  # which mesh, where, and its colour
    pattern: Array  # multiplies the table's brightness

    def pattern_in(self, camera: Camera, window: Window) -> Array:
        pitch, half = _PATTERN_SPAN / _PATTERN_PIXELS, _PATTERN_SPAN / 2
        x, y, _ = camera.looks_at
        base_from_pattern = np.array(
            [[pitch, 0, x - half], [0, pitch, y - half], [0, 0, 0], [0, 0, 1]]
        )
        homography = window.from_frame @ camera.projection @ base_from_pattern
        size = window.columns, window.rows
        return np.asarray(
            cv2.warpPerspective(self.pattern, homography, size, borderMode=cv2.BORDER_REFLECT)
        )


def object_meshes() -> list[Array]:
    sizes = [(np.array(row[:3]) * MM, row[3]) for row in _OBJECTS]
    return [
        meshes.disc_mesh(size[0] / 2, size[2])
        if is_round
        else meshes.box_mesh(shapes.Box(size * (0, 0, 0.5), size))
        for size, is_round in sizes
    ]


def draw_decor(clutter: Clutter, parts: Array, rng: np.random.Generator) -> Decor:
    """`parts` holds the x and y of the peg and of the hole."""
    objects = []
    for mesh in rng.permutation(len(_OBJECTS))[: clutter.objects]:
        place = parts[0]
        while np.linalg.norm(parts - place, axis=1).min() < _CLEAR_OF_PARTS:
            place = rng.uniform((0.24, -0.27), (0.76, 0.27))
        pose = Pose.at(place[0], place[1], yaw=rng.uniform(-np.pi, np.pi))
        objects.append((int(mesh), pose, rng.uniform(0.05, 0.95, 3)))
    tints = rng.uniform(-1, 1, (3, 3)) * clutter.colour
    tints[0] -= clutter.colour  # the table starts near white
    return Decor(tints, objects, 1 + clutter.pattern * _draw_pattern(rng))


def _draw_pattern(rng: np.random.Generator) -> Array:
    """Within ±1: blotches, grain or tiles, of a random size."""
    coarseness = np.exp(rng.uniform(np.log(8), np.log(120), 2)).astype(int)
    smoothing = (cv2.INTER_NEAREST, cv2.INTER_CUBIC)[rng.integers(2)]
    field = rng.uniform(-1, 1, coarseness).astype(np.float32)
    return np.asarray(cv2.resize(field, (_PATTERN_PIXELS,) * 2, interpolation=smoothing)).clip(
        -1, 1
    )


def draw_card(face: Pose, size: Array, share: float, rng: np.random.Generator) -> Array:
    """The corners (4, 3) of a level card that covers this share of a part's top face."""
    bearing = rng.uniform(0, 2 * np.pi)
    across = np.array([np.cos(bearing), np.sin(bearing), 0])
    along = np.array([-across[1], across[0], 0])
    grid = (np.arange(16) + 0.5) / 16 - 0.5
    reaches = np.sort(np.add.outer(grid * size[0] * across[0], grid * size[1] * across[1]), None)
    edge = reaches[min(round((1 - share) * len(reaches)), len(reaches) - 1)]
    far, wide = np.hypot(*size[:2]) * rng.uniform(0.55, 0.8, 2)
    corners = np.outer([edge, far, far, edge], across) + np.outer([-wide, -wide, wide, wide], along)
    return face.apply(corners)


def cover(picture: Picture, projection: Array, card: Array, colour: tuple[float, ...]) -> None:
    """Paints the card over a picture, whose `projection` (3, 4) takes the base frame to pixels."""
    sixteenths = (16 * to_pixels(projection, card)).round().astype(np.int32)
    cv2.fillConvexPoly(picture, sixteenths, colour, cv2.LINE_8, shift=4)
