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
    REACH,
    REACH_CENTRE_HEIGHT,
    TURN_ACCELERATION,
)
from pegwright.cell.pose import Array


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
def allow(rates: Array, reference: Array, contact_height: float) -> None:
    """Cuts commanded rates down to those that the limits allow at this pose."""
    for k in range(6):
        # In a corner, three walls share the acceleration.
        acceleration = (ACCELERATION if k < 3 else TURN_ACCELERATION) / np.sqrt(3.0)
        rates[k] = clipped(
            rates[k] if np.isfinite(rates[k]) else 0.0,
            -_braking_speed(reference[k] - LOWEST[k], acceleration, 0.0),
            _braking_speed(HIGHEST[k] - reference[k], acceleration, 0.0),
        )
    shrink(rates, 0, MAX_SPEED)

    outward = (reference[0], reference[1], reference[2] - REACH_CENTRE_HEIGHT)
    radius = np.sqrt(outward[0] ** 2 + outward[1] ** 2 + outward[2] ** 2)
    leaving = (rates[0] * outward[0] + rates[1] * outward[1] + rates[2] * outward[2]) / radius
    if leaving > 0:
        share = min(1.0, _braking_speed(REACH - radius, ACCELERATION, 0.0) / leaving)
        for k in range(3):
            rates[k] *= share

    # Rising cannot run into anything on the table.
    rising = max(rates[2], 0.0)
    rates[2] -= rising
    headroom = reference[2] - contact_height
    shrink(rates, 0, _braking_speed(headroom, ACCELERATION, CONTACT_SPEED))
    rates[2] += rising
    turn_rate = _braking_speed(headroom, TURN_ACCELERATION, CONTACT_TURN_RATE)
    shrink(rates, 3, min(turn_rate, MAX_TURN_RATE))
