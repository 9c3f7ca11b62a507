"""A batch of simulated cells: an engine, the controller, and noisy sensors."""

from collections.abc import Callable
from types import TracebackType
from typing import Self

import numpy as np

from pegwright.cell import panda
from pegwright.cell.batch import CellBatch
from pegwright.cell.command import PERIOD, RATE
from pegwright.cell.dynamics import panda_model, tool_kinematics
from pegwright.cell.impedance import ImpedanceController
from pegwright.cell.pose import Array, Ids, Pose
from pegwright.sim.engine import EngineName, open_engine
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
        self.engine = open_engine(engine, scene.part, cells)
        arm = panda_model()
        self.cells = CellBatch(cells, scene.part, lambda joints: tool_kinematics(arm, joints)[0])
        self.peg, self.hole = Pose(np.zeros((cells, 6))), Pose(np.zeros((cells, 6)))
        # `Engine.contacts` after each physics step of the last period.
        self.contacts: Array = np.zeros((self.engine.rate // RATE, cells, 5))
        time_step = 1 / self.engine.rate
        self._controller = ImpedanceController(cells, scene.part.contact_height, time_step)
        self.before_step: Callable[[float], None] | None = None  # is given the time step
        self._wrench_bias = np.zeros((cells, 6))
        self._wrench_noise = np.repeat([scene.noise.force, scene.noise.torque], 3)

    def reset(self, ids: Ids, setup: Setup) -> None:
        """Starts new episodes in these cells. The first call must start them all."""
        self.engine.reset(ids, setup)
        self.peg.vector[ids], self.hole.vector[ids] = setup.peg.vector, setup.hole.vector
        self.contacts[:, ids] = 0.0
        self._wrench_bias[ids, :3] = setup.force_bias
        self._controller.gain_error[ids] = setup.gain_error
        joints = self.rng.normal(setup.joints, self.scene.noise.joint)
        self._controller.reset(ids, self.cells.start(ids, joints, setup.hand_width))

    def advance(self) -> None:
        """Carries out the cells' commands for one control period."""
        engine, controller, cells = self.engine, self._controller, self.cells
        controller.accept(cells.command, cells.payload)
        engine.drive_fingers(self._finger_speeds())
        steps = len(self.contacts)
        noise = self.rng.normal(0, self.scene.noise.joint, (steps + 1, *engine.joints.shape))
        for step in range(steps):
            if self.before_step:
                self.before_step(1 / engine.rate)
            speeds = np.ascontiguousarray(engine.joint_speeds)
            engine.step(controller.torques(engine.joints + noise[step], speeds))
            self.contacts[step] = engine.contacts
        self.peg = engine.peg
        cells.sense(
            engine.joints + noise[steps],
            engine.hand_width,
            self.rng.normal(engine.read_wrench() + self._wrench_bias, self._wrench_noise),
            controller.reference,
            controller.reference_rates,
        )

    def _finger_speeds(self) -> Array:
        width = self.cells.now.hand_width
        wanted = self.cells.command.hand_width.clip(0, panda.HAND_OPENING)
        # A hand that is told nonsense closes: it must not drop what it holds.
        speeds: Array = (np.nan_to_num(wanted) - width) / 2 / PERIOD
        return speeds.clip(-panda.FINGER_SPEED, panda.FINGER_SPEED)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.engine.close()
