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
from pegwright.cell.pose import Array, Ids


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


class ControlLoop:
    """Skills see `cells`. The limits hold for whatever robot is behind it."""

    def __init__(self, robot: Robot, arm: Arm, parts: Mapping[str, Part], cells: int = 1) -> None:
        model = arm_model(arm)
        self.cells = CellBatch(cells, arm, parts, lambda joints: tool_kinematics(model, joints)[0])
        slow_below = contact_height(list(parts.values()))
        self.controller = ImpedanceController(arm, cells, slow_below, 1 / robot.rate)
        self._robot = robot

    def start(self, ids: Ids, joints: Array, hand_width: Array) -> None:
        """Takes over these arms, which are at rest. The first call must start them all."""
        self.controller.reset(ids, self.cells.start(ids, joints, hand_width))

    def advance(self) -> None:
        """Carries out the cells' commands for one control period."""
        robot, controller, cells = self._robot, self.controller, self.cells
        controller.accept(cells.command, cells.payload)
        robot.drive_fingers(self._finger_speeds())
        for _ in range(robot.rate // RATE):
            robot.step(controller.torques(*robot.read_joints()))
        sensed = robot.read_joints()[0], robot.read_hand(), robot.read_wrench()
        cells.sense(*sensed, controller.reference, controller.reference_rates)

    def _finger_speeds(self) -> Array:
        width = self.cells.now.hand_width
        wanted = self.cells.command.hand_width.clip(0, panda.HAND_OPENING)
        # A hand that is told nonsense closes: it must not drop what it holds.
        speeds: Array = (np.nan_to_num(wanted) - width) / 2 / PERIOD
        return speeds.clip(-panda.FINGER_SPEED, panda.FINGER_SPEED)
