"""What every driver of a cell must do. It is judged through the cell alone, as on hardware."""

from collections.abc import Callable
from contextlib import closing

import numpy as np

from pegwright.cell import limits, panda
from pegwright.cell.cell import Driver
from pegwright.cell.command import PERIOD, RATE
from pegwright.cell.parts import MM


def check_driver(open_driver: Callable[[], Driver]) -> None:
    """Moves the arm, within 0.15 m of home, and the hand.

    The arm must start at home with an empty, open hand, and nothing in its way. A broken rule
    raises AssertionError.
    """
    with closing(open_driver()) as driver:
        for rule in (_starts, _keeps_time, _rests, _moves, _stops, _ignores_nonsense, _grips):
            if found := rule(driver):
                raise AssertionError(f"The driver breaks a rule. {rule.__doc__} Found: {found}.")


def _wait(driver: Driver, seconds: float, *motion: float) -> None:
    for _ in range(round(seconds * RATE)):
        driver.cell.move_by(*motion)
        driver.advance()


def _off(error: np.ndarray, metres: float, radians: float) -> str | None:
    within = (np.abs(error) <= np.repeat([metres, radians], 3)).all()
    return None if within else f"an error of {error.round(4).tolist()}"


def _starts(driver: Driver) -> str | None:
    """It starts at home, with either a camera feed or a tracker."""
    if (driver.cell.feed is None) == (driver.cell.tracker is None):
        return "both or neither"
    return _off(driver.cell.tool - limits.HOME_TOOL, 10 * MM, 0.05)


def _keeps_time(driver: Driver) -> str | None:
    """`advance` lets one period of 50 ms pass."""
    before = driver.time
    driver.advance()
    passed = driver.time - before
    return None if abs(passed - PERIOD) < 1e-6 else f"{passed:g} s"


def _rests(driver: Driver) -> str | None:
    """An arm that is told nothing stays put, and its free hand feels under 4 N and 0.3 Nm."""
    before = driver.cell.tool
    _wait(driver, 0.5)
    wrench = np.append(driver.cell.wrench.force, driver.cell.wrench.torque)
    return _off(driver.cell.tool - before, 2 * MM, 0.01) or _off(wrench, 4, 0.3)


def _moves(driver: Driver) -> str | None:
    """The tool follows small motions along and about every axis, to 2 mm and 0.02 rad."""
    for step in np.diag([5 * MM, 5 * MM, -5 * MM, 0.01, 0.01, 0.01]):
        before = driver.cell.tool
        _wait(driver, 8 * PERIOD, *step)
        _wait(driver, 0.4)
        if found := _off(driver.cell.tool - before - 8 * step, 2 * MM, 0.02):
            return found
    return None


def _stops(driver: Driver) -> str | None:
    """A command beyond the speed limit is cut down, and the arm is at rest 0.5 s after the last."""
    fastest = 0.0
    for _ in range(3):
        _wait(driver, PERIOD, 1.0)
        fastest = max(fastest, driver.cell.tool_speed)
    _wait(driver, 0.5)
    kept = fastest < 1.25 * limits.MAX_SPEED and driver.cell.tool_speed < 0.01
    return None if kept else f"{fastest:.2f} m/s, and then {driver.cell.tool_speed:.3f} m/s"


def _ignores_nonsense(driver: Driver) -> str | None:
    """A motion that is not a number moves nothing."""
    before = driver.cell.tool
    _wait(driver, 0.3, *[np.nan] * 6)
    return _off(driver.cell.tool - before, 2 * MM, 0.01)


def _grips(driver: Driver) -> str | None:
    """The hand takes the width that it is given, to 1 mm, and holds nothing."""
    cell = driver.cell
    for width in (40 * MM, panda.HAND_OPENING):
        cell.set_hand(width)
        _wait(driver, 0.7)
        if not abs(cell.hand_width - width) <= MM or cell.holding:
            return f"{cell.hand_width / MM:.1f} mm for {width / MM:.0f} mm"
    return None
