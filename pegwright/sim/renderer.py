"""Takes pictures of a cell."""

from functools import lru_cache

import numpy as np

from pegwright.cell.arm import Arm
from pegwright.cell.camera import Camera, Picture, Window
from pegwright.cell.panda import PANDA
from pegwright.cell.parts import Part
from pegwright.sim.arm_meshes import collision_file, link_visuals
from pegwright.sim.clutter import Decor
from pegwright.sim.scene import Scene
from pegwright.sim.snapshot import Snapshot
from pegwright.sim.stage import Light, Stage

_HULL_MARGIN = 0.015  # a link's drawn mesh may stand a little outside its collision hull


class Renderer:
    """Takes pictures. PyBullet spends 18 ms on the arm even out of view, so then it is left out."""

    def __init__(self, arm: Arm, parts: tuple[Part, ...]) -> None:
        self._whole, self._without_arm = Stage(arm, parts), Stage(arm, parts, hand_only=True)
        self._hulls = []  # only the Panda's are known, so any other arm is always drawn
        for (visual,) in link_visuals(arm) if arm == PANDA else ():
            lines = collision_file(visual).read_text().splitlines()
            self._hulls.append(np.loadtxt([ln[2:] for ln in lines if ln.startswith("v ")]))

    def picture(
        self,
        snapshot: Snapshot,
        camera: Camera,
        window: Window,
        light: Light,
        decor: Decor | None = None,
    ) -> Picture:
        stage = self._whole if self._sees_arm(snapshot, camera, window) else self._without_arm
        stage.show(snapshot)
        stage.decorate(decor)
        return stage.picture(camera, window, light)

    def _sees_arm(self, snapshot: Snapshot, camera: Camera, window: Window) -> bool:
        if not self._hulls:
            return True
        x, y, depth = camera.projection
        right, bottom = (window[k] + window[k + 2] * window.step for k in range(2))
        inward = np.array(
            [x - window.left * depth, right * depth - x, y - window.top * depth, bottom * depth - y]
        )
        inward /= np.linalg.norm(inward[:, :3], axis=1, keepdims=True)
        for hull, (position, rotation) in zip(
            self._hulls, snapshot.arm_frames(PANDA), strict=False
        ):
            distances = (hull @ rotation.T + position) @ inward[:, :3].T + inward[:, 3]
            if distances.max(0).min() > -_HULL_MARGIN:
                return True
        return False


# Loading the arm's meshes takes as long as half an episode, so a process keeps its renderer.
_kept_renderer = lru_cache(maxsize=1)(Renderer)


def shared_renderer(scene: Scene) -> Renderer:
    return _kept_renderer(scene.arm, tuple(scene.kit.values()))
