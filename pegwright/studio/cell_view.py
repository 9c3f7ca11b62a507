"""The cell in viser's 3D view."""

import numpy as np
import viser
from viser.transforms import SO3

from pegwright.cell.pose import Pose
from pegwright.runs.recording.messages import State
from pegwright.sim import shapes
from pegwright.sim.scene import Scene
from pegwright.sim.stage import BACKDROP
from pegwright.studio.bodies import Mesh, arm_meshes, body_meshes

_TABLE = (176, 176, 170)


class CellView:
    def __init__(self, server: viser.ViserServer) -> None:
        self._server = server
        self._shown: Scene | None = None
        self._bodies: list[viser.FrameHandle] = []
        server.gui.configure_theme(show_logo=False, show_share_button=False)
        server.initial_camera.position = (1.2, -1.1, 0.68)
        server.initial_camera.look_at = (0.33, 0.0, 0.31)
        server.initial_camera.fov = 0.6
        server.scene.set_background_image(np.full((2, 2, 3), BACKDROP, np.uint8), "png")
        table = shapes.TABLE
        server.scene.add_box("/table", _TABLE, tuple(table.size), position=tuple(table.centre))

    def show(self, scene: Scene, state: State) -> None:
        if not self._shown or (scene.arm, scene.kit) != (self._shown.arm, self._shown.kit):
            self._build(scene)
        snapshot = state.snapshot()
        frames = snapshot.arm_frames(scene.arm)
        frames += [(pose.position, pose.rotation) for pose in map(Pose, snapshot.bodies.vector)]
        with self._server.atomic():
            for body, (position, rotation) in zip(self._bodies, frames, strict=True):
                body.position, body.wxyz = position, SO3.from_matrix(rotation).wxyz

    def _build(self, scene: Scene) -> None:
        for body in self._bodies:
            body.remove()
        links, parts = arm_meshes(scene.arm, coarse=False), body_meshes(scene)
        self._shown = scene
        self._bodies = [
            self._add(f"/bodies/{number}", meshes, flat=number >= len(links))
            for number, meshes in enumerate(links + parts)
        ]

    def _add(self, name: str, meshes: list[Mesh], flat: bool) -> viser.FrameHandle:
        scene = self._server.scene
        frame = scene.add_frame(name, show_axes=False)
        for number, mesh in enumerate(meshes):
            scene.add_mesh_simple(
                f"{name}/{number}", mesh.vertices, mesh.faces, color=mesh.colour, flat_shading=flat
            )
        return frame
