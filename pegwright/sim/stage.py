"""Draws a cell, whichever engine moves it, with PyBullet's renderer."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from pegwright.cell.arm import Arm, Visual
from pegwright.cell.camera import Camera, Picture, Window
from pegwright.cell.parts import Part
from pegwright.cell.pose import Array, Pose
from pegwright.sim import meshes, shapes
from pegwright.sim.arm_meshes import HAND_VISUALS, find_file, link_bars, link_visuals
from pegwright.sim.bullet_client import Client, pybullet, silenced
from pegwright.sim.clutter import Decor, object_meshes
from pegwright.sim.snapshot import OUT_OF_SIGHT, Snapshot

BACKDROP = (198, 214, 230)  # for people; the renderer's own is as white as the arm
_HOLDER, _LINK = (0.35, 0.36, 0.38), (0.85, 0.86, 0.88)
_TABLE, _PEG, _BLOCK = (0.9, 0.9, 0.88), (0.9, 0.52, 0.12), (0.3, 0.45, 0.66)
# The renderer casts no shadows, so the shade inside the bores is part of their colour.
_SHADE = 0.4
_BORES = tuple(_SHADE * value for value in _BLOCK)
_NEAR, _FAR = 0.05, 10.0
_OPENGL_FROM_CAMERA = np.diag([1.0, -1.0, -1.0, 1.0])


@dataclass(frozen=True)
class Light:
    direction: tuple[float, float, float] = (0.6, -0.35, 0.75)  # towards the lamp
    strength: float = 1.0

    @classmethod
    def draw(cls, rng: np.random.Generator) -> "Light":
        bearing, elevation = rng.uniform(0, 2 * np.pi), np.radians(rng.uniform(30, 90))
        level = np.cos(elevation)
        direction = level * np.cos(bearing), level * np.sin(bearing), np.sin(elevation)
        return cls(direction, rng.uniform(0.6, 1.1))


class Stage:
    """The table, the parts, and the arm or only its hand. `window` puts it on the screen."""

    def __init__(
        self, arm: Arm, parts: Sequence[Part], window: bool = False, hand_only: bool = False
    ) -> None:
        self.client, self._arm = Client(window), arm
        if window:  # no panels, and no redrawing for each mesh, until its owner turns drawing on
            for feature in (pybullet.COV_ENABLE_RENDERING, pybullet.COV_ENABLE_GUI):
                self.client.configureDebugVisualizer(feature, 0)
        self._table = self._add_mesh(meshes.box_mesh(shapes.TABLE), _TABLE)
        self._objects: list[int] = []
        self._decor: Decor | None = None
        self._bodies: list[list[int]] = []  # as in a snapshot
        for part in parts:
            block, bores = meshes.hole_meshes(part)
            self._bodies += [
                [self._add_mesh(meshes.peg_mesh(part), _PEG)],
                [self._add_mesh(block, _BLOCK), self._add_mesh(bores, _BORES)],
                [self._add_mesh(meshes.holder_mesh(part), _HOLDER)] if part.needs_holder else [],
            ]
        links = [] if hand_only else zip(link_visuals(arm), link_bars(arm), strict=True)
        self._links = [
            self._add_files(visuals) or [self._add_mesh(bar, _LINK)] for visuals, bar in links
        ]
        self._links += [self._add_files([visual]) for visual in HAND_VISUALS]

    def show(self, snapshot: Snapshot) -> None:
        frames = snapshot.arm_frames(self._arm)[-len(self._links) :]
        poses = *map(Pose, snapshot.bodies.vector), *(Pose.from_matrix(*f) for f in frames)
        for bodies, pose in zip(self._bodies + self._links, poses, strict=True):
            for body in bodies:
                self._place(body, pose)

    def decorate(self, decor: Decor | None) -> None:
        """None is the plain cell."""
        if decor is self._decor:
            return
        self._decor = decor
        self._objects = self._objects or [self._add_mesh(m, _TABLE) for m in object_meshes()]
        table, peg, hole = decor.tints if decor else np.zeros((3, 3))
        block = hole + _BLOCK
        bodies = self._table, *self._bodies[0], *self._bodies[1]
        colours = table + _TABLE, peg + _PEG, block, block * _SHADE
        for body, colour in zip(bodies, colours, strict=True):
            self._paint(body, colour)
        for body in self._objects:
            self._place(body, OUT_OF_SIGHT)
        for mesh, pose, colour in decor.objects if decor else ():
            self._place(self._objects[mesh], pose)
            self._paint(self._objects[mesh], colour)

    def picture(self, camera: Camera, window: Window, light: Light) -> Picture:
        """RGB, of shape (rows, columns, 3)."""
        view = _OPENGL_FROM_CAMERA @ np.vstack([camera.camera_from_base, (0, 0, 0, 1)])
        _, _, rgba, _, bodies = self.client.getCameraImage(
            window.columns,
            window.rows,
            viewMatrix=view.T.ravel().tolist(),
            projectionMatrix=_projection(camera, window).T.ravel().tolist(),
            lightDirection=light.direction,
            lightAmbientCoeff=0.5 * light.strength,
            lightDiffuseCoeff=0.5 * light.strength,
            lightSpecularCoeff=0.0,
            shadow=0,
            flags=0 if self._decor else pybullet.ER_NO_SEGMENTATION_MASK,
            renderer=pybullet.ER_TINY_RENDERER,
        )
        pixels = np.asarray(rgba, dtype=np.uint8).reshape(window.rows, window.columns, 4)
        picture = np.ascontiguousarray(pixels[..., :3])
        if self._decor:
            on_table = np.reshape(bodies, picture.shape[:2]) == self._table
            gain = np.where(on_table, self._decor.pattern_in(camera, window), 1)
            picture = (picture * gain[..., None]).clip(0, 255).astype(np.uint8)
        return picture

    def close(self) -> None:
        self.client.close()

    def _place(self, body: int, pose: Pose) -> None:
        self.client.resetBasePositionAndOrientation(body, pose.position, pose.quat_xyzw)

    def _paint(self, body: int, colour: Array) -> None:
        self.client.changeVisualShape(body, -1, rgbaColor=(*colour.clip(0, 1), 1))

    def _add_files(self, visuals: Sequence[Visual]) -> list[int]:
        """Leaves out meshes that PyBullet cannot read."""
        bodies = []
        for visual in visuals:
            origin = Pose.at(*visual.origin)
            with silenced(), suppress(pybullet.error):
                shape = self.client.createVisualShape(
                    pybullet.GEOM_MESH,
                    fileName=str(find_file(visual.file)),
                    meshScale=visual.scale,
                    visualFramePosition=origin.position,
                    visualFrameOrientation=origin.quat_xyzw,
                )
                bodies.append(self.client.createMultiBody(baseVisualShapeIndex=shape))
        return bodies

    def _add_mesh(self, triangles: Array, colour: tuple[float, ...]) -> int:
        normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
        areas = np.linalg.norm(normals, axis=1)
        real = areas > 1e-14
        corners = triangles[real].reshape(-1, 3)
        shape = self.client.createVisualShape(
            pybullet.GEOM_MESH,
            vertices=corners.tolist(),
            indices=list(range(len(corners))),
            normals=np.repeat(normals[real] / areas[real, None], 3, axis=0).tolist(),
            rgbaColor=(*colour, 1),
        )
        body: int = self.client.createMultiBody(baseVisualShapeIndex=shape)
        return body


def _projection(camera: Camera, window: Window) -> Array:
    """An off-centre lens for just the window. The renderer samples pixels' lower left corners."""
    focal = camera.focal_length / window.step
    centre_x = ((camera.width - 1) / 2 - window.left) / window.step
    centre_y = window.rows - 1 - ((camera.height - 1) / 2 - window.top) / window.step
    depth = _NEAR - _FAR
    return np.array(
        [
            [2 * focal / window.columns, 0, 1 - 2 * centre_x / window.columns, 0],
            [0, 2 * focal / window.rows, 1 - 2 * centre_y / window.rows, 0],
            [0, 0, (_FAR + _NEAR) / depth, 2 * _FAR * _NEAR / depth],
            [0, 0, -1, 0],
        ]
    )
