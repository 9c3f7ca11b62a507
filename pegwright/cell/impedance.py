"""The Cartesian impedance controller, from commands to joint torques, for a batch of arms.

A reference pose follows the commands within the limits, and a spring and damper tie the tool to it:

    τ = Jᵀ (clip(K e + D ė) + Λ a) + null-space posture + gravity and Coriolis torques
"""

import numpy as np

from pegwright.cell import limits, panda
from pegwright.cell.arm import Arm
from pegwright.cell.command import PERIOD, Command
from pegwright.cell.dynamics import (
    HIGHEST,
    HOME,
    LOWEST,
    MAX_SPEED,
    MAX_TORQUE,
    Model,
    arm_model,
    compiled,
    evaluate,
    inner,
)
from pegwright.cell.governor import allow, clipped, shrink
from pegwright.cell.pose import Array, Ids, Pose

# A seventh joint's freedom keeps the elbow upright and the wrist from flipping over: springs
# [Nm/rad] pull the third and fifth joints home. With six joints, the tool's task cancels them.
_POSTURE_SPRINGS, _POSTURE_TORQUE = np.array([0, 0, 20.0, 0, 40.0, 0, 0]), 20.0
_POSTURE_DAMPING = 18.0  # Nms/rad, alike for all joints, or the light wrist would do all the moving
_SOFTEST = np.array([100.0, 2.0])
_WEAKEST_FORCE = 1.0

# Shares of a joint's top speed: commands are slowed to the first, and the joint is braked beyond
# the second. Near its stops it is pushed back.
_PLANNED_SHARE, _SPEED_SHARE = 0.7, 0.88
_BRAKE_RATE = 150.0  # 1/s
_STOP_MARGIN = 0.05
_STOP_STIFFNESS = 1000.0  # 1/s²

# Columns of the settings and rows of the scratch space that the compiled code receives.
_STIFFNESS, _DAMPING, _FORCE, _PAYLOAD, _RELAX, _LAST_PUSH = 0, 2, 3, 4, 5, 6
_CHANGE, _ERROR, _SLIP, _WRENCH, _ROOT, _POSTURE, _RIGHTING = range(7)


class ImpedanceController:
    """Below `contact_height` [m] the tool may meet something, and moves slowly."""

    def __init__(self, arm: Arm, cells: int, contact_height: float, time_step: float) -> None:
        self.reference: Array = np.zeros((cells, 6))
        self.reference_rates: Array = np.zeros((cells, 6))
        self.gain_error: Array = np.ones((cells, 2))  # stiffness and damping, over those asked for
        self._contact_height, self._time_step = contact_height, time_step
        self._model = arm_model(arm)
        self.posture: Array = self._model.limits[HOME]  # the joints at which its springs are slack
        self._rates = np.zeros((cells, 6))
        self._settings = np.zeros((cells, 7))
        self._torques = np.zeros((cells, len(arm.joints)))
        self._scratch = np.zeros((4, 7, 7))

    def reset(self, ids: Ids, tool: Pose) -> None:
        self.reference[ids] = tool.vector
        self.reference_rates[ids] = self._settings[ids, _LAST_PUSH] = 0.0

    def accept(self, command: Command, payload: Array) -> None:
        """Takes the next period's command, and the mass [kg] believed to be in each hand."""
        settings = self._settings
        # fmax and fmin turn NaN into the gentle end of the range.
        stiffness = np.fmin(np.fmax(command.stiffness, _SOFTEST), panda.MAX_STIFFNESS)
        settings[:, _STIFFNESS:_DAMPING] = stiffness * self.gain_error[:, :1]
        settings[:, _DAMPING] = self.gain_error[:, 1]
        settings[:, _FORCE] = np.fmin(np.fmax(command.max_force, _WEAKEST_FORCE), limits.MAX_FORCE)
        settings[:, _PAYLOAD] = payload * panda.GRAVITY
        settings[:, _RELAX] = command.relax
        self._rates[:] = np.where(np.isfinite(command.motion), command.motion, 0.0).clip(-1, 1)
        self._rates /= PERIOD

    def torques(self, joints: Array, speeds: Array) -> Array:
        """Advances the reference by one physics step and returns torques (cells, joints)."""
        _control(
            self._model,
            joints,
            speeds,
            self._rates,
            self._settings,
            self.reference,
            self.reference_rates,
            self._contact_height,
            self._time_step,
            self._scratch,
            self._torques,
        )
        return self._torques


@inner
def _invert(matrix: Array, size: int) -> None:
    """Gauss–Jordan in place. A positive definite matrix needs no pivoting."""
    for k in range(size):
        pivot = 1.0 / matrix[k, k]
        matrix[k, k] = 1.0
        for j in range(size):
            matrix[k, j] *= pivot
        for i in range(size):
            if i != k:
                factor, matrix[i, k] = matrix[i, k], 0.0
                for j in range(size):
                    matrix[i, j] -= factor * matrix[k, j]


@inner
def _row_times(matrix: Array, row: int, vector: Array, size: int) -> float:
    total = 0.0
    for k in range(size):
        total += matrix[row, k] * vector[k]
    return total


@inner
def _tool_inertia(model: Model, inverse_mass: Array, mobility: Array, inertia: Array) -> None:
    """Λ = (J M⁻¹ Jᵀ)⁻¹"""
    jacobian, size = model.jacobian, len(model.bias)
    for i in range(size):
        for j in range(size):
            inverse_mass[i, j] = model.mass_matrix[i, j]
    _invert(inverse_mass, size)
    for i in range(6):
        for j in range(size):
            mobility[i, j] = _row_times(inverse_mass, j, jacobian[i], size)
        for j in range(i + 1):
            inertia[i, j] = inertia[j, i] = _row_times(mobility, i, jacobian[j], size)
        inertia[i, i] += 1e-4  # keeps Λ finite near a singularity
    _invert(inertia, len(jacobian))


@inner
def _to_base_axes(vector: Array, pitch: float, yaw: float) -> None:
    """Turns small changes of roll, pitch and yaw into a rotation about x, y and z."""
    about_heading, across = np.cos(pitch) * vector[3], vector[4]
    vector[5] -= np.sin(pitch) * vector[3]
    vector[3] = np.cos(yaw) * about_heading - np.sin(yaw) * across
    vector[4] = np.sin(yaw) * about_heading + np.cos(yaw) * across


@inner
def _spare_joints(model: Model, rates: Array, pitch: float, yaw: float, scratch: Array) -> None:
    """Slows the motion until the joint speeds that it needs, M⁻¹ Jᵀ Λ v, are within their plan."""
    mobility, inertia, work = scratch[1], scratch[2], scratch[3]
    velocity, momentum, share = work[_SLIP], work[_WRENCH], 1.0
    for k in range(6):
        velocity[k] = rates[k]
    _to_base_axes(velocity, pitch, yaw)
    for k in range(6):
        momentum[k] = _row_times(inertia, k, velocity, len(rates))
    for j in range(len(model.bias)):
        speed = 0.0
        for k in range(6):
            speed += mobility[k, j] * momentum[k]
        share = min(share, _PLANNED_SHARE * model.limits[MAX_SPEED, j] / (abs(speed) + 1e-9))
    for k in range(6):
        rates[k] *= share


@inner
def _follow(
    model: Model,
    wanted: Array,
    settings: Array,
    reference: Array,
    rates: Array,
    contact_height: float,
    time_step: float,
    scratch: Array,
) -> None:
    """Moves the reference, and leaves its acceleration, error and velocity in the scratch space."""
    work = scratch[3]
    change, error, velocity = work[_CHANGE], work[_ERROR], work[_SLIP]
    position, frame = model.origins[-1], model.frames[-1]
    roll, pitch = np.arctan2(frame[2, 1], frame[2, 2]), -np.arcsin(frame[2, 0])
    yaw = np.arctan2(frame[1, 0], frame[0, 0])
    tool = (position[0], position[1], position[2], roll, pitch, yaw)
    for k in range(6):
        change[k] = wanted[k]
    allow(change, reference, model.shell, contact_height)
    _spare_joints(model, change, pitch, yaw, scratch)
    for k in range(6):
        change[k] = (change[k] - rates[k]) / time_step
        error[k] = 0.0 if settings[_RELAX] else reference[k] - tool[k]
    settings[_RELAX] = 0.0
    for first in range(0, 6, 3):
        shrink(change, first, limits.TURN_ACCELERATION if first else limits.ACCELERATION)
        # A blocked tool drags the reference with it, so that no push builds up unseen.
        strongest = limits.MAX_MOMENT if first else settings[_FORCE]
        shrink(error, first, strongest / settings[_STIFFNESS + first // 3])
    for k in range(6):
        velocity[k] = rates[k] + change[k] * time_step
    # Again, so that a sharp turn cannot use up the acceleration that braking needs.
    allow(velocity, reference, model.shell, contact_height)
    for k in range(6):
        change[k], rates[k] = (velocity[k] - rates[k]) / time_step, velocity[k]
        reference[k] = tool[k] + error[k] + rates[k] * time_step
    for row in range(_CHANGE, _SLIP + 1):
        _to_base_axes(work[row], pitch, yaw)


@compiled
def _control(
    model: Model,
    joints: Array,
    speeds: Array,
    wanted: Array,
    all_settings: Array,
    reference: Array,
    rates: Array,
    contact_height: float,
    time_step: float,
    scratch: Array,
    torques: Array,
) -> None:
    inverse_mass, mobility, inertia, work = scratch[0], scratch[1], scratch[2], scratch[3]
    change, error, slip, wrench = work[_CHANGE], work[_ERROR], work[_SLIP], work[_WRENCH]
    root, posture, righting = work[_ROOT], work[_POSTURE], work[_RIGHTING]
    jacobian, mass_matrix, size = model.jacobian, model.mass_matrix, joints.shape[1]
    for cell in range(len(joints)):
        q, speed, settings = joints[cell], speeds[cell], all_settings[cell]
        evaluate(model, q, speed)
        _tool_inertia(model, inverse_mass, mobility, inertia)
        pose = reference[cell]
        _follow(
            model, wanted[cell], settings, pose, rates[cell], contact_height, time_step, scratch
        )

        # D = √ω Λ √ω + K / ω, with each axis's own ω = √(K / Λ), is critical damping.
        for k in range(6):
            root[k] = np.sqrt(np.sqrt(settings[_STIFFNESS + k // 3] / inertia[k, k]))
            slip[k] = root[k] * (slip[k] - _row_times(jacobian, k, speed, size))
        for k in range(6):
            damping = _row_times(inertia, k, slip, len(jacobian)) + inertia[k, k] * slip[k]
            spring = settings[_STIFFNESS + k // 3] * error[k]
            wrench[k] = spring + settings[_DAMPING] * root[k] * damping
        grown = max(limits.SUDDEN_FORCE, settings[_LAST_PUSH] + limits.FORCE_RATE * time_step)
        for first in range(0, 6, 3):
            shrink(wrench, first, limits.MAX_MOMENT if first else min(settings[_FORCE], grown))
        settings[_LAST_PUSH] = np.sqrt(wrench[0] ** 2 + wrench[1] ** 2 + wrench[2] ** 2)
        wrench[2] += settings[_PAYLOAD]

        # The force that accelerates the arm is exempt from the limit only where nothing can be met.
        free = 1.0 if pose[2] > contact_height else 0.0
        for j in range(size):
            spring = -_POSTURE_SPRINGS[j] * (q[j] - model.limits[HOME, j])
            pull = clipped(spring, -_POSTURE_TORQUE, _POSTURE_TORQUE)
            righting[j] = pull - _POSTURE_DAMPING * speed[j]
        for j in range(size):
            posture[j] = _row_times(inverse_mass, j, righting, size)
        for k in range(6):
            change[k] = free * (change[k] - model.drift[k]) - _row_times(jacobian, k, posture, size)
        for k in range(6):
            wrench[k] += _row_times(inertia, k, change, len(jacobian))

        for j in range(size):
            fastest = _SPEED_SHARE * model.limits[MAX_SPEED, j]
            posture[j] += _BRAKE_RATE * (clipped(speed[j], -fastest, fastest) - speed[j])
            lowest, highest = model.limits[LOWEST, j], model.limits[HIGHEST, j]
            safe = clipped(q[j], lowest + _STOP_MARGIN, highest - _STOP_MARGIN)
            posture[j] += _STOP_STIFFNESS * (safe - q[j])
        for j in range(size):
            torque = model.bias[j] + _row_times(mass_matrix, j, posture, size)
            for k in range(6):
                torque += jacobian[k, j] * wrench[k]
            strongest = model.limits[MAX_TORQUE, j]
            torques[cell, j] = clipped(torque, -strongest, strongest)
