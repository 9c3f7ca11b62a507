"""The cell in viser's 3D view."""

import numpy as np
import viser
from viser.transforms import SO3

from pegwright.cell.parts import Part
from pegwright.cell.pose import Pose
from pegwright.runs.recording.messages import State
from pegwright.sim import shapes
from pegwright.sim.stage import Snapshot, arm_frames
from pegwright.studio.bodies import Mesh, arm_meshes, part_meshes

_BACKDROP, _TABLE = (198, 214, 230), (176, 176, 170)


class CellView:
    def __init__(self, server: viser.ViserServer) -> None:
        self._server = server
        self._part: Part | None = None
        self._parts: list[viser.FrameHandle] = []
        server.gui.configure_theme(show_logo=False, show_share_button=False)
        server.initial_camera.position = (1.2, -1.1, 0.68)
        server.initial_camera.look_at = (0.33, 0.0, 0.31)
        server.initial_camera.fov = 0.6
        server.scene.set_background_image(np.full((2, 2, 3), _BACKDROP, np.uint8), "png")
        table = shapes.TABLE
        server.scene.add_box("/table", _TABLE, tuple(table.size), position=tuple(table.centre))
        self._links = [
            self._add(f"/arm/{number}", meshes, flat=False)
            for number, meshes in enumerate(arm_meshes(coarse=False))
        ]

    def set_part(self, part: Part) -> None:
        if part.model_dump() != (self._part and self._part.model_dump()):
            self._part = part
            meshes = part_meshes(part)
            self._parts = [self._add(f"/{name}", meshes[name], flat=True) for name in meshes]

    def show(self, state: State) -> None:
        peg, hole = Pose(np.array(state.peg)), Pose(np.array(state.hole))
        frames = arm_frames(Snapshot(np.array(state.joints), state.hand_width, peg, hole))
        frames += [(pose.position, pose.rotation) for pose in (peg, hole)]
        with self._server.atomic():
            for body, (position, rotation) in zip(self._links + self._parts, frames, strict=True):
                body.position, body.wxyz = position, SO3.from_matrix(rotation).wxyz

    def _add(self, name: str, meshes: list[Mesh], flat: bool) -> viser.FrameHandle:
        scene = self._server.scene
        frame = scene.add_frame(name, show_axes=False)
        for number, mesh in enumerate(meshes):
            scene.add_mesh_simple(
                f"{name}/{number}", mesh.vertices, mesh.faces, color=mesh.colour, flat_shading=flat
            )
        return frame
