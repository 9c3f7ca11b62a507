"""The joint brakes of a simulated arm. They need no encoders, so they act on the true state."""

import numpy as np

from pegwright.cell.arm import Arm
from pegwright.cell.dynamics import arm_model, evaluate
from pegwright.cell.pose import Array

_FREQUENCY = 60.0  # rad/s, of the braked arm on the flex of its gears


class Brakes:
    """They carry the arm's weight, and hold with no more than the joints' greatest torques."""

    def __init__(self, arm: Arm, joints: Array) -> None:
        self._model, self._strongest = arm_model(arm), arm.each("max_torque")
        self._held_at = joints.copy()

    def torques(self, joints: Array, speeds: Array) -> Array:
        model = self._model
        evaluate(model, joints.copy(), speeds.copy())
        flex = joints - self._held_at
        holding = model.bias - model.mass_matrix @ (_FREQUENCY**2 * flex + 2 * _FREQUENCY * speeds)
        if (np.abs(holding) > self._strongest).any():  # they slip
            self._held_at = joints.copy()
        torques: Array = holding.clip(-self._strongest, self._strongest)
        return torques
