"""From a cell's commands to a robot's torques, and from its sensors back to the cell."""

from collections.abc import Mapping
from typing import Protocol

import numpy as np

from pegwright.cell import panda
from pegwright.cell.arm import Arm
from pegwright.cell.batch import CellBatch
from pegwright.cell.command import PERIOD, RATE
from pegwright.cell.dynamics import arm_model, tool_kinematics
from pegwright.cell.impedance import ImpedanceController
from pegwright.cell.parts import Part, contact_height
from pegwright.cell.pose import Array, Ids, Mask
from pegwright.cell.watchdog import Watchdog

FROZEN_AFTER = 0.01  # s
_STOPPING_PERIODS = 4  # a stop from the top speed takes three


class Robot(Protocol):
    """Torque-controlled arms with hands, real or simulated. Arrays have a row for each cell."""

    rate: int  # steps a second: a multiple of 20, and at least 240

    def read_joints(self) -> tuple[Array, Array]:
        """Angles and speeds."""

    def read_hand(self) -> Array:
        """The gap between the pads."""

    def read_wrench(self) -> Array:
        """Of the hand on the flange, in the hand's frame: the mean since the last reading."""

    def drive_fingers(self, speeds: Array) -> None:
        """Opens each finger at this speed [m/s], with no more than the grip force."""

    def step(self, torques: Array) -> None:
        """Applies joint torques, gravity's included, and returns when one step has passed."""

    def brake(self) -> None:
        """In place of `step`: holds the joints with their brakes while one step passes."""


class ControlLoop:
    """Skills see `cells`. The limits hold for whatever robot is behind it.

    A sensor is lost when it gives NaN, or the very same numbers for `frozen_after` seconds. The
    arm is then parked until the next `start`, or held by its brakes if the encoders are lost.
    """

    def __init__(
        self,
        robot: Robot,
        arm: Arm,
        parts: Mapping[str, Part],
        cells: int = 1,
        frozen_after: float = FROZEN_AFTER,
    ) -> None:
        if robot.rate % RATE:
            raise ValueError(f"The robot's rate is {robot.rate} Hz. Give a multiple of {RATE} Hz.")
        model = arm_model(arm)
        self.cells = CellBatch(cells, arm, parts, lambda joints: tool_kinematics(model, joints)[0])
        slow_below = contact_height(list(parts.values()))
        self.controller = ImpedanceController(arm, cells, slow_below, 1 / robot.rate)
        self._robot, self._braked, self._periods_parked = robot, False, 0
        self._finger_speeds: Array = np.zeros(cells)
        self._fingers_stalled: Mask = np.zeros(cells, dtype=bool)
        self._is_watched = cells == 1  # a batch is for training, and has no hardware to hurt
        self._encoders = Watchdog(frozen_after * robot.rate)
        self._force_sensor, self._hand = Watchdog(frozen_after * RATE), Watchdog(np.inf)

    def start(self, ids: Ids, joints: Array, hand_width: Array) -> None:
        """Takes over these arms, which are at rest. The first call must start them all."""
        self.controller.reset(ids, self.cells.start(ids, joints, hand_width))
        self.cells.fault, self.cells.command.parked, self._braked = None, False, False

    def advance(self) -> None:
        """Carries out the cells' commands for one control period."""
        robot, controller, cells = self._robot, self.controller, self.cells
        if cells.fault:
            # Whatever is asked, only a squeeze goes on. Fingers that went on to close on the
            # handle's edge would wedge the peg between a braked arm and the table.
            squeezing = self._fingers_stalled | cells.now.holding
            self._finger_speeds = self._finger_speeds.clip(max=0) * squeezing
            cells.command.motion[:] = 0.0
        else:
            self._finger_speeds = self._commanded_finger_speeds()
        self._park_or_release()
        controller.accept(cells.command, cells.payload)
        cells.command.expire()
        robot.drive_fingers(self._finger_speeds)
        for _ in range(robot.rate // RATE):
            if state := self._read_joints():
                robot.step(controller.torques(*state))
            else:
                robot.brake()
        state, width, wrench = self._read_joints(), robot.read_hand(), robot.read_wrench()
        if self._is_watched and self._force_sensor.is_lost(wrench):
            self._lose("force sensor")
        elif self._is_watched and self._hand.is_lost(width):
            self._lose("hand")
        elif state and not cells.fault:
            moved, closing = np.abs(width - cells.now.hand_width), -2 * self._finger_speeds * PERIOD
            self._fingers_stalled = moved < closing / 10
            cells.sense(state[0], width, wrench, controller.reference, controller.reference_rates)
        if state and cells.command.parked and self._periods_parked < _STOPPING_PERIODS:
            # No spring pulls the hand or the elbow back to where the stop began.
            controller.posture[:], cells.command.relax[:] = state[0][0], True
            self._periods_parked += 1

    def _park_or_release(self) -> None:
        command = self.cells.command
        command.parked = bool(self.cells.fault) or (command.parked and not command.motion.any())
        if self._periods_parked and not command.parked:
            self.controller.posture[:], self._periods_parked = self.cells.arm.home, 0

    def _read_joints(self) -> tuple[Array, Array] | None:
        state = self._robot.read_joints()
        if self._is_watched and not self._braked and self._encoders.is_lost(*state):
            self._braked = True
            self._lose("encoders")
        return None if self._braked else (state[0], state[1])

    def _lose(self, sensor: str) -> None:
        """The cell keeps its last good readings."""
        if not self.cells.fault:
            self.cells.fault = f"{sensor} lost"
            self.cells.command.stop(slice(None))

    def _commanded_finger_speeds(self) -> Array:
        width = self.cells.now.hand_width
        wanted = self.cells.command.hand_width.clip(0, panda.HAND_OPENING)
        # A hand that is told nonsense closes: it must not drop what it holds.
        speeds: Array = (np.nan_to_num(wanted) - width) / 2 / PERIOD
        return speeds.clip(-panda.FINGER_SPEED, panda.FINGER_SPEED)
