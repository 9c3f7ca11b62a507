"""Shows an episode in PyBullet's window, at real speed."""

import subprocess
import sys
import time

from pegwright.cell.command import PERIOD
from pegwright.errors import InputError
from pegwright.sim.bullet_client import pybullet, silenced
from pegwright.sim.snapshot import Snapshot
from pegwright.sim.stage import Stage
from pegwright.sim.world import World
from pegwright.trees import Tree

_FRAMES_A_PERIOD = 2
_LONGEST_LAG = 0.5  # s
_OPEN_A_WINDOW = "import os, pybullet; os._exit(pybullet.connect(pybullet.GUI) < 0)"


class SimulatorWindow:
    """A watcher. Closing the window interrupts the run, as Ctrl-C does."""

    def __init__(self) -> None:
        # PyBullet ends its whole process if it has no display or no OpenGL, so another one tries.
        trial = subprocess.run([sys.executable, "-Pc", _OPEN_A_WINDOW], capture_output=True)
        if trial.returncode:
            raise InputError(
                "--gui needs a display with OpenGL, and PyBullet finds none. "
                "Use `pegwright studio`, or --video FILE."
            )
        self._stage: Stage | None = None
        self._before: Snapshot | None = None
        self._due = self._shown = 0.0

    def __call__(self, tree: Tree, world: World) -> None:
        stage, now = self._stage or self._open(world), world.snapshot()
        for frame in range(1, _FRAMES_A_PERIOD + 1):
            # A slow screen drops frames to keep real speed, but does not make up for a long stall.
            self._due = max(self._due + PERIOD / _FRAMES_A_PERIOD, time.monotonic() - _LONGEST_LAG)
            early = self._due - time.monotonic()
            if early < -PERIOD and time.monotonic() - self._shown < _LONGEST_LAG / 2:
                continue
            time.sleep(max(0.0, early))
            try:
                stage.show((self._before or now).towards(now, frame / _FRAMES_A_PERIOD))
            except pybullet.error:
                raise KeyboardInterrupt from None
            self._shown = time.monotonic()
        self._before = now

    def close(self) -> None:
        if self._stage:
            self._stage.close()

    def _open(self, world: World) -> Stage:
        with silenced():
            self._stage = stage = Stage(world.scene.arm, [*world.scene.kit.values()], window=True)
            stage.client.configureDebugVisualizer(pybullet.COV_ENABLE_SHADOWS, 0)
            stage.client.resetDebugVisualizerCamera(0.6, 55, -25, (0.42, 0, 0.22))
            stage.show(world.snapshot())
            stage.client.configureDebugVisualizer(pybullet.COV_ENABLE_RENDERING, 1)
        self._due = time.monotonic()
        return stage
