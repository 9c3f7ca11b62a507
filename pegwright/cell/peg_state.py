"""The peg's state as the sensors tell it, for a batch of cells.

A state counts once it has been steady for three readings. An unknown pose is NaN, and so in none.
"""

from collections.abc import Callable

import numpy as np

from pegwright.cell.batch import CellBatch, Reading
from pegwright.cell.pose import Mask, Pose

# The referee allows 1 mm. The rest is for the error of the peg's believed place in the hand.
_DEPTH_TOLERANCE = 0.0006
# A hole's estimate may be this far off and the peg still find the bores by touch.
_SEARCH_RADIUS = 0.012


def _steady(cells: CellBatch, test: Callable[[Reading], Mask]) -> Mask:
    state = test(cells.now)
    if np.count_nonzero(state):
        for reading in list(cells.recent)[1:]:
            state = state & test(reading)
    return state


def held(cells: CellBatch) -> Mask:
    return _steady(cells, lambda reading: reading.holding)


def lifted(cells: CellBatch, height: float) -> Mask:
    """Held, with the pin tips at least this high above the table."""
    return _steady(cells, lambda reading: reading.holding & (reading.peg[:, 2] >= height))


def reached(cells: CellBatch, goal: Pose, sideways: float, upwards: float, angle: float) -> Mask:
    """Held, and within these distances and this angle of the goal."""

    bounds = np.array([sideways, sideways, upwards, angle, angle, angle])

    def test(reading: Reading) -> Mask:
        error = np.abs(goal.vector - reading.peg)
        error[:, 0] = np.hypot(error[:, 0], error[:, 1])
        near: Mask = reading.holding & (error <= bounds).all(1)
        return near

    return _steady(cells, test)


def inserted(cells: CellBatch, hole: Pose) -> Mask:
    """Every pin is at the full depth of the hole, which has been felt to stop the peg there."""

    def test(reading: Reading) -> Mask:
        if not np.count_nonzero(reading.supported):
            return reading.supported
        error = reading.peg - hole.vector
        near = np.hypot(error[:, 0], error[:, 1]) <= _SEARCH_RADIUS
        pins = np.array([pin.centre for pin in cells.part.pins])
        heights = (
            error[:, 2:3]
            + cells.part.pin_length
            + error[:, 3:4] * pins[:, 1]
            - error[:, 4:5] * pins[:, 0]
        )
        deep: Mask = np.abs(heights).max(1) <= _DEPTH_TOLERANCE
        return reading.supported & near & deep

    return _steady(cells, test)
