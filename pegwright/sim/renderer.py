"""Takes pictures of a cell."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from pegwright.cell.camera import Camera, Picture, Window
from pegwright.cell.parts import Part
from pegwright.sim.clutter import Decor
from pegwright.sim.stage import ARM_FILES, HAND_FILES, MESHES, Light, Snapshot, Stage, arm_frames

_HULL_MARGIN = 0.015  # a link's drawn mesh may stand a little outside its collision hull


class Renderer:
    """Takes pictures. PyBullet spends 18 ms on the arm even out of view, so then it is left out."""

    def __init__(self, part: Part) -> None:
        self._whole, self._without_arm = Stage(part), Stage(part, hand_only=True)
        self._hulls = []
        for name in ARM_FILES[:-HAND_FILES]:
            lines = (MESHES / "collision" / f"{Path(name).name}.obj").read_text().splitlines()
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
        x, y, depth = camera.projection
        right, bottom = (window[k] + window[k + 2] * window.step for k in range(2))
        inward = np.array(
            [x - window.left * depth, right * depth - x, y - window.top * depth, bottom * depth - y]
        )
        inward /= np.linalg.norm(inward[:, :3], axis=1, keepdims=True)
        for hull, (position, rotation) in zip(self._hulls, arm_frames(snapshot), strict=False):
            distances = (hull @ rotation.T + position) @ inward[:, :3].T + inward[:, 3]
            if distances.max(0).min() > -_HULL_MARGIN:
                return True
        return False


# Loading the arm's meshes takes as long as half an episode, so a process keeps its renderer.
shared_renderer = lru_cache(maxsize=1)(Renderer)
