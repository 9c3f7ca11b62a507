"""Notices sensors that have failed."""

import math

from pegwright.cell.pose import Array


class Watchdog:
    """A live sensor gives numbers, and its noise keeps them from repeating."""

    def __init__(self, most_repeats: float) -> None:
        self._most_repeats, self._repeats, self._last = most_repeats, 0, b""

    def is_lost(self, *readings: Array) -> bool:
        now = readings[0].tobytes()
        self._repeats, self._last = self._repeats + 1 if now == self._last else 0, now
        total = sum(sum(reading.ravel().tolist()) for reading in readings)
        return self._repeats > self._most_repeats or not math.isfinite(total)
