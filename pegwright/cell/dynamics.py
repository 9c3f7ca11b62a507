"""Compiled kinematics and dynamics of the arm, for one cell at a time.

Vectors are tuples and results go into a `Model` made once, so that nothing is allocated at 480 Hz.
"""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np

from pegwright.cell import panda
from pegwright.cell.arm import Arm, Link
from pegwright.cell.pose import Array, Pose

Vec = tuple[float, float, float]
Function = TypeVar("Function", bound=Callable[..., object])

LOWEST, HIGHEST, MAX_SPEED, MAX_TORQUE, HOME = range(5)  # rows of `Model.limits`
_GRAVITY = panda.GRAVITY
_SOURCES = ("dynamics.py", "governor.py", "limits.py", "panda.py")
_SOURCES_CHECKSUM = zlib.crc32(b"".join(Path(__file__).with_name(n).read_bytes() for n in _SOURCES))


def compiled(function: Function) -> Function:
    """Compiles a function that Python calls, and keeps the result on disk."""
    # numba notices changes to the function's own file only, and would keep old limits in force.
    function.__qualname__ += f"_{_SOURCES_CHECKSUM:x}"
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inner(function: Function) -> Function:
    """Compiles a function that only compiled code calls. No wrappers means a quicker first run."""
    options: dict[str, Any] = {
        "no_cpython_wrapper": True,
        "no_cfunc_wrapper": True,
        "error_model": "numpy",
    }
    return cast(Function, numba.njit(**options)(function))


class Model(NamedTuple):
    """The chain's constants (the last frame is the tool's), then what `evaluate` fills in."""

    offsets: Array  # (n + 1, 3), for n joints
    turns: Array  # (n + 1, 3, 3)
    masses: Array  # (n + 1,)
    centres: Array  # (n + 1, 3)
    inertias: Array  # (n + 1, 3, 3)
    limits: Array  # (5, n)
    shell: Array  # the shoulder's x, y and z, the wrist's height, the least and the most reach
    origins: Array  # (n + 2, 3): base, links, tool
    frames: Array  # (n + 2, 3, 3)
    jacobian: Array  # (6, n)
    mass_matrix: Array  # (n, n)
    bias: Array  # (n,) gravity and Coriolis torques
    drift: Array  # (6,) the tool's acceleration while no joint accelerates


def arm_model(arm: Arm) -> Model:
    """With the hand as a last, fixed body in the tool's frame."""
    tool_from_hand = panda.HAND_FROM_TOOL.inverse()
    hand = Link(
        Pose.at(*arm.hand) @ panda.HAND_FROM_TOOL,
        panda.HAND_MASS,
        tool_from_hand.apply(panda.HAND_CENTRE),
        panda.HAND.inertia,
    )
    links, size = (*arm.links, hand), len(arm.joints)
    return Model(
        np.array([link.origin.position for link in links]),
        np.array([link.origin.rotation for link in links]),
        np.array([link.mass for link in links]),
        np.array([link.centre for link in links]),
        np.array([link.inertia for link in links]),
        np.array([arm.each(n) for n in ("lowest", "highest", "max_speed", "max_torque", "home")]),
        np.array([*arm.shoulder, arm.wrist_height, *arm.reach]),
        np.zeros((size + 2, 3)),
        np.tile(np.eye(3), (size + 2, 1, 1)),
        np.zeros((6, size)),
        np.zeros((size, size)),
        np.zeros(size),
        np.zeros(6),
    )


@inner
def _row(a: Array, i: int) -> Vec:
    return a[i, 0], a[i, 1], a[i, 2]


@inner
def _column(a: Array, i: int, k: int) -> Vec:
    return a[i, 0, k], a[i, 1, k], a[i, 2, k]


@inner
def _add(a: Vec, b: Vec, times: float) -> Vec:
    return a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]


@inner
def _dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inner
def _cross(a: Vec, b: Vec) -> Vec:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inner
def _times(a: Array, i: int, v: Vec) -> Vec:
    """a[i] @ v"""
    return (
        a[i, 0, 0] * v[0] + a[i, 0, 1] * v[1] + a[i, 0, 2] * v[2],
        a[i, 1, 0] * v[0] + a[i, 1, 1] * v[1] + a[i, 1, 2] * v[2],
        a[i, 2, 0] * v[0] + a[i, 2, 1] * v[1] + a[i, 2, 2] * v[2],
    )


@inner
def _momentum(frames: Array, inertias: Array, i: int, spin: Vec) -> Vec:
    """Body i's inertia, in the base frame, times a spin."""
    x, y, z = _column(frames, i + 1, 0), _column(frames, i + 1, 1), _column(frames, i + 1, 2)
    return _times(frames, i + 1, _times(inertias, i, (_dot(x, spin), _dot(y, spin), _dot(z, spin))))


@inner
def _carried(acceleration: Vec, spin: Vec, spin_rate: Vec, arm: Vec) -> Vec:
    """The acceleration of another point of a rigid body."""
    tangential = _add(acceleration, _cross(spin_rate, arm), 1.0)
    return _add(tangential, _cross(spin, _cross(spin, arm)), 1.0)


@compiled
def evaluate(model: Model, joints: Array, speeds: Array) -> None:
    """Fills in the model's frames, Jacobian, mass matrix, bias and drift, by Newton–Euler."""
    origins, frames, inertias = model.origins, model.frames, model.inertias
    jacobian, mass_matrix, bias = model.jacobian, model.mass_matrix, model.bias
    size = len(bias)
    spin = spin_rate = acceleration = (0.0, 0.0, 0.0)
    for i in range(size + 1):
        angle = joints[i] if i < size else 0.0
        cos, sin = np.cos(angle), np.sin(angle)
        arm = _times(frames, i, _row(model.offsets, i))
        x = _times(frames, i, _column(model.turns, i, 0))
        y = _times(frames, i, _column(model.turns, i, 1))
        z = _times(frames, i, _column(model.turns, i, 2))
        for k in range(3):
            origins[i + 1, k] = origins[i, k] + arm[k]
            frames[i + 1, k, 0] = cos * x[k] + sin * y[k]
            frames[i + 1, k, 1] = cos * y[k] - sin * x[k]
            frames[i + 1, k, 2] = z[k]
        acceleration = _carried(acceleration, spin, spin_rate, arm)
        if i < size:
            spin_rate = _add(spin_rate, _cross(spin, z), speeds[i])
            spin = _add(spin, z, speeds[i])
            bias[i] = 0.0
            for j in range(size):
                mass_matrix[i, j] = 0.0

        mass, lever = model.masses[i], _times(frames, i + 1, _row(model.centres, i))
        centre = _add(_row(origins, i + 1), lever, 1.0)
        load = _add(_carried(acceleration, spin, spin_rate, lever), (0.0, 0.0, 1.0), _GRAVITY)
        gyroscopic = _cross(spin, _momentum(frames, inertias, i, spin))
        moment = _add(_momentum(frames, inertias, i, spin_rate), gyroscopic, 1.0)
        for j in range(min(i + 1, size)):
            axis = _column(frames, j + 1, 2)
            sweep = _cross(axis, _add(centre, _row(origins, j + 1), -1.0))
            bias[j] += mass * _dot(sweep, load) + _dot(axis, moment)
            angular = _momentum(frames, inertias, i, axis)
            for k in range(j + 1):
                reach = _add(centre, _row(origins, k + 1), -1.0)
                about_k = _add(angular, _cross(reach, sweep), mass)
                mass_matrix[j, k] += _dot(_column(frames, k + 1, 2), about_k)
                mass_matrix[k, j] = mass_matrix[j, k]

    for j in range(size):
        axis = _column(frames, j + 1, 2)
        sweep = _cross(axis, _add(_row(origins, size + 1), _row(origins, j + 1), -1.0))
        for k in range(3):
            jacobian[k, j], jacobian[k + 3, j] = sweep[k], axis[k]
    for k in range(3):
        model.drift[k], model.drift[k + 3] = acceleration[k], spin_rate[k]


@compiled
def _tool_frames(model: Model, joints: Array, frames: Array, jacobians: Array) -> None:
    size = joints.shape[1]
    for cell in range(len(joints)):
        evaluate(model, joints[cell], joints[cell])
        for k in range(3):
            frames[cell, k, 3] = model.origins[size + 1, k]
            for j in range(3):
                frames[cell, k, j] = model.frames[size + 1, k, j]
        for k in range(6):
            for j in range(size):
                jacobians[cell, k, j] = model.jacobian[k, j]


def tool_kinematics(model: Model, joints: Array) -> tuple[Pose, Array]:
    """The tool's pose and Jacobian (cells, 6, n) for joints of shape (cells, n)."""
    frames, jacobians = (
        np.empty((len(joints), 3, 4)),
        np.empty((len(joints), *model.jacobian.shape)),
    )
    _tool_frames(model, np.ascontiguousarray(joints), frames, jacobians)
    return Pose.from_matrix(frames[:, :, 3], frames[:, :, :3]), jacobians


def joints_for(model: Model, tool: Pose, rounds: int = 10) -> Array:
    """Joints (cells, n) that reach these tool poses, with the elbow as it is at home."""
    joints = np.tile(model.limits[HOME], (len(tool.vector), 1))
    wanted = tool.rotation
    for _ in range(rounds):
        pose, jacobians = tool_kinematics(model, joints)
        twist = wanted @ pose.rotation.swapaxes(1, 2)
        turn = (twist - twist.swapaxes(1, 2))[:, [2, 0, 1], [1, 2, 0]] / 2
        error = np.hstack([tool.position - pose.position, turn])[..., None]
        jacobians[:, :, 2] *= joints.shape[1] == 6  # of seven, the third swings the elbow
        across = jacobians.swapaxes(1, 2)
        gram = jacobians @ across + 1e-6 * np.eye(6)
        step = across @ np.linalg.solve(gram, error)
        joints += step[..., 0] / np.maximum(1, np.abs(step).max(1) / 0.6)
    return joints
