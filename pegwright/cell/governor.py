"""Cuts commanded motions down to the safety limits, in compiled code."""

import numpy as np

from pegwright.cell.dynamics import inner
from pegwright.cell.limits import (
    ACCELERATION,
    BRAKING_SHARE,
    CONTACT_SPEED,
    CONTACT_TURN_RATE,
    HIGHEST,
    LOWEST,
    MAX_SPEED,
    MAX_TURN_RATE,
    TURN_ACCELERATION,
)
from pegwright.cell.pose import Array

_RETURN_RATE = 5.0  # 1/s
_CREEP_HEIGHT = 0.012  # braking for the floor ends here, before the fingertips meet the table


@inner
def clipped(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


@inner
def shrink(vector: Array, first: int, longest: float) -> None:
    """Shortens three numbers of a vector, keeping their direction."""
    length = np.sqrt(vector[first] ** 2 + vector[first + 1] ** 2 + vector[first + 2] ** 2)
    if length > longest:
        for k in range(first, first + 3):
            vector[k] *= longest / length


@inner
def _braking_speed(distance: float, acceleration: float, final: float) -> float:
    """The speed from which `final` can be reached within `distance`."""
    return float(np.sqrt(final**2 + 2 * BRAKING_SHARE * acceleration * max(distance, 0.0)))


@inner
def _speed_towards_wall(distance: float, acceleration: float) -> float:
    """Negative beyond the wall, so that a tool that was pushed out comes back."""
    return _braking_speed(distance, acceleration, 0.0) + _RETURN_RATE * min(distance, 0.0)


@inner
def _keep_elbow_bent(rates: Array, reference: Array, shell: Array) -> None:
    """Takes away the motion that would straighten the elbow, or fold it against its stop."""
    wrist, nearest, furthest = shell[3], shell[4], shell[5]
    cos, sin = np.cos(reference[5]), np.sin(reference[5])
    # For small tilts, pitch leans the wrist along the heading and roll across it.
    x = reference[0] + wrist * (cos * reference[4] + sin * reference[3]) - shell[0]
    y = reference[1] + wrist * (sin * reference[4] - cos * reference[3]) - shell[1]
    z = reference[2] + wrist - shell[2]
    along = rates[4] + rates[5] * reference[3]
    across = rates[3] - rates[5] * reference[4]
    x_rate = rates[0] + wrist * (cos * along + sin * across)
    y_rate = rates[1] + wrist * (sin * along - cos * across)
    radius = np.sqrt(x * x + y * y + z * z)
    leaving = (x * x_rate + y * y_rate + z * rates[2]) / radius
    inwards = _speed_towards_wall(radius - nearest, ACCELERATION / 3)
    outwards = _speed_towards_wall(furthest - radius, ACCELERATION / 3)
    excess = (leaving - clipped(leaving, -inwards, outwards)) / radius
    rates[0], rates[1], rates[2] = (
        rates[0] - excess * x,
        rates[1] - excess * y,
        rates[2] - excess * z,
    )


@inner
def allow(rates: Array, reference: Array, shell: Array, contact_height: float) -> None:
    """Cuts commanded rates down to those that the limits allow at this pose."""
    for k in range(6):
        # In a corner, three walls share the acceleration.
        acceleration = (ACCELERATION if k < 3 else TURN_ACCELERATION) / np.sqrt(3.0)
        backwards = _speed_towards_wall(reference[k] - LOWEST[k], acceleration)
        if k == 2:
            braking = _speed_towards_wall(reference[k] - _CREEP_HEIGHT, acceleration)
            backwards = max(braking, min(backwards, CONTACT_SPEED))
        rates[k] = clipped(
            rates[k],
            -backwards,
            _speed_towards_wall(HIGHEST[k] - reference[k], acceleration),
        )
    shrink(rates, 0, MAX_SPEED)

    _keep_elbow_bent(rates, reference, shell)

    # Rising cannot run into anything on the table.
    rising = max(rates[2], 0.0)
    rates[2] -= rising
    headroom = reference[2] - contact_height
    shrink(rates, 0, _braking_speed(headroom, ACCELERATION, CONTACT_SPEED))
    rates[2] += rising
    turn_rate = _braking_speed(headroom, TURN_ACCELERATION, CONTACT_TURN_RATE)
    shrink(rates, 3, min(turn_rate, MAX_TURN_RATE))
