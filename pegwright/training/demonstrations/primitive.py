"""Fits a dynamic movement primitive and its force profile.

With the seat at pose y = 0, velocity v, wrench w, and progress p from 0 to 1:

    v̇ = ω² (s ψ(p) W − y + C (w − ψ(p) F)) − 2ω v        s = exp(−2p)
    ṗ = 1 / (τ (1 + |(w − ψ(p) F) / w₀|²))

ψ are normalised Gaussians. W shapes the path, and fades with the phase s, so that the pose ends at
the seat. F is the force profile. Where the wrench departs from it, the path yields and waits.
"""

import numpy as np
from scipy.special import softmax
from sklearn.linear_model import Ridge

from pegwright.cell.command import PERIOD
from pegwright.cell.parts import MM
from pegwright.cell.pose import Array
from pegwright.training.demonstrations.controller import Controller
from pegwright.training.demonstrations.demonstration import POSE, WRENCH

_FREQUENCY = 8.0  # rad/s: an error at the start has gone before the pins meet the block
_FADING = 2.0
_COMPLIANCE = np.repeat([0.3 * MM, 0.01], 3)  # m/N and rad/Nm
_WAITING_WRENCH = np.repeat([6.0, 0.6], 3)  # an error that halves the pace
_PERIODS_A_BASIS, _MOST_BASES = 2, 50

_STEPS = """
    pose, wrench, progress, velocity = Split <axis = 1> (input, parts)
    away = Sub(progress, centres)
    squares = Mul(away, away)
    exponents = Mul(squares, sharpness)
    bases = Softmax(exponents)

    expected = MatMul(bases, force_profile)
    surprise = Sub(wrench, expected)
    yielding = Mul(surprise, compliance)

    log_phase = Mul(progress, fading)
    phase = Exp(log_phase)
    shape = MatMul(bases, path_weights)
    forcing = Mul(phase, shape)

    aim = Add(forcing, yielding)
    stretch = Sub(aim, pose)
    pull = Mul(stretch, spring)
    damped = Mul(velocity, velocity_kept)
    next_velocity = Add(damped, pull)

    relative = Div(surprise, waiting_wrench)
    delay = ReduceSumSquare(relative, last_axis)
    slowness = Add(delay, one)
    advance = Div(pace, slowness)
    next_progress = Add(progress, advance)
    output = Concat <axis = 1> (next_velocity, next_progress, next_velocity)
"""


def fit_primitive(aligned: Array) -> Controller:
    """Follows the mean of the aligned insertions."""
    mean = aligned.mean(0)
    pose, progress = mean[:, POSE], np.linspace(0, 1, len(mean))[:, None]
    centres = np.linspace(0, 1, np.clip(len(mean) // _PERIODS_A_BASIS, 2, _MOST_BASES))
    sharpness = -1 / centres[1] ** 2
    bases = softmax(sharpness * (progress - centres) ** 2, axis=1)

    # The graph's own steps, solved for the forcing that gives the mean's velocities.
    spring, velocity_kept = _FREQUENCY**2 * PERIOD, 1 - 2 * _FREQUENCY * PERIOD
    velocity = np.diff(pose, axis=0, append=pose[-1:]) / PERIOD
    before = np.vstack([np.zeros(6), velocity[:-1]])
    forcing = pose + (velocity - velocity_kept * before) / spring
    constants = {
        "parts": [6, 6, 1, 6],
        "centres": centres,
        "sharpness": sharpness,
        "force_profile": _weights(bases, mean[:, WRENCH]),
        "compliance": _COMPLIANCE,
        "fading": -_FADING,
        "path_weights": _weights(bases, forcing / np.exp(-_FADING * progress)),
        "spring": spring,
        "velocity_kept": velocity_kept,
        "waiting_wrench": _WAITING_WRENCH,
        "last_axis": [1],
        "one": 1.0,
        "pace": progress[1, 0],
    }
    return Controller(_STEPS, constants, memory=7)


def _weights(bases: Array, targets: Array) -> Array:
    weights: Array = Ridge(alpha=1e-3, fit_intercept=False).fit(bases, targets).coef_.T
    return weights
