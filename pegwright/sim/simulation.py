"""A batch of simulated cells: an engine behind noisy sensors, under the control loop."""

from collections.abc import Callable
from types import TracebackType
from typing import Self

import numpy as np

from pegwright.cell.command import RATE
from pegwright.cell.control_loop import FROZEN_AFTER, ControlLoop
from pegwright.cell.pose import Array, Ids, Pose
from pegwright.sim.brakes import Brakes
from pegwright.sim.engine import OVERLAP, EngineName, open_engine
from pegwright.sim.scene import Scene
from pegwright.sim.setup import Setup


class Simulation:
    """`cells` is all that skills may see. The other attributes are the truth."""

    def __init__(
        self,
        scene: Scene,
        rng: np.random.Generator,
        engine: EngineName = "bullet",
        cells: int = 1,
    ) -> None:
        self.scene, self.rng = scene, rng
        self.engine = open_engine(engine, scene.arm, list(scene.kit.values()), cells)
        self.rate = self.engine.rate
        # Sensors without noise may repeat themselves and be well.
        noisy = scene.noise.joint and (scene.noise.force or scene.noise.torque)
        patience = FROZEN_AFTER if noisy else np.inf
        self._loop = ControlLoop(self, scene.arm, scene.kit, cells, patience)
        self._brakes: Brakes | None = None
        self.cells = self._loop.cells
        # Each of shape (parts, cells, 6).
        self.pegs, self.holes, self.holders = map(Pose, np.zeros((3, len(scene.kit), cells, 6)))
        # `Engine.contacts` after each physics step of the last period.
        self.contacts: Array = np.zeros((self.rate // RATE, cells, OVERLAP + 1))
        self.before_step: Callable[[float], None] | None = None  # is given the time step
        self._steps = 0
        self._wrench_bias = np.zeros((cells, 6))
        self._wrench_noise = np.repeat([scene.noise.force, scene.noise.torque], 3)

    @property
    def peg(self) -> Pose:
        """Of the part that the cell has chosen."""
        return self.pegs[self.cells.chosen]

    @property
    def hole(self) -> Pose:
        return self.holes[self.cells.chosen]

    def reset(self, ids: Ids, setup: Setup) -> None:
        """Starts new episodes in these cells. The first call must start them all."""
        self.engine.reset(ids, setup)
        self.pegs.vector[:, ids], self.holes.vector[:, ids] = setup.pegs.vector, setup.holes.vector
        self.holders.vector[:, ids] = setup.holders.vector
        self.contacts[:, ids], self._brakes = 0.0, None
        self._wrench_bias[ids, :3] = setup.force_bias
        self._loop.controller.gain_error[ids] = setup.gain_error
        joints = self.rng.normal(setup.joints, self.scene.noise.joint)
        self._loop.start(ids, joints, setup.hand_width)

    def advance(self) -> None:
        """Carries out the cells' commands for one control period."""
        self._steps, self.engine.chosen = 0, self.cells.chosen
        self._loop.advance()
        self.pegs = self.engine.pegs

    def move_hole(self, hole: Pose) -> None:
        holes = self.holes.vector.copy()  # snapshots share the old array
        holes[self.cells.chosen] = hole.vector
        self.holes = Pose(holes)
        self.engine.place_hole(hole)

    # The rest is the control loop's `Robot`.

    def read_joints(self) -> tuple[Array, Array]:
        joints = self.engine.joints
        noise = self.rng.normal(0, self.scene.noise.joint, joints.shape)
        return joints + noise, np.ascontiguousarray(self.engine.joint_speeds)

    def read_hand(self) -> Array:
        return self.engine.hand_width

    def read_wrench(self) -> Array:
        return self.rng.normal(self.engine.read_wrench() + self._wrench_bias, self._wrench_noise)

    def drive_fingers(self, speeds: Array) -> None:
        self.engine.drive_fingers(speeds)

    def step(self, torques: Array) -> None:
        if self.before_step:
            self.before_step(1 / self.rate)
        self.engine.step(torques)
        self.contacts[self._steps] = self.engine.contacts
        self._steps += 1

    def brake(self) -> None:
        joints, speeds = self.engine.joints[0], self.engine.joint_speeds[0]
        self._brakes = self._brakes or Brakes(self.scene.arm, joints)
        self.step(self._brakes.torques(joints, speeds)[None])

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.engine.close()
