"""A demonstration as it was sensed, and the insertion that is cut from it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pegwright.cell.command import PERIOD
from pegwright.cell.parts import MM
from pegwright.cell.pose import Array, Pose
from pegwright.errors import InputError
from pegwright.skills.demonstrated.hole_frame import pose_from_seat, wrench_in_hole_axes
from pegwright.skills.demonstrated.imitation import CLEAR, HANGING_READINGS

# The columns of an insertion, which has a row for each control period.
POSE, WRENCH, VELOCITY = slice(0, 6), slice(6, 12), slice(12, 18)
# For each column, a difference that matters in an insertion. It makes the columns comparable.
SCALES = np.repeat([2 * MM, 0.02, 2.0, 0.2, 10 * MM, 0.1], 3)

_SHORTEST, _LONGEST = 0.2, 600.0  # s
_LONGEST_MOVING = 60.0  # s: aligning takes time as its square
_START_HEIGHT = 5 * MM  # above the block: just under where `Align` leaves the peg
_LEAST_PRESS = 2.0  # N
_FURTHEST, _MOST_TURNED = 2.0, 0.8  # m and rad: beyond these the units are wrong
_STRONGEST = 1000.0  # N or Nm, and likewise
_STILL = np.repeat([0.5 * MM, 0.005], 3)  # a second
# A peg that is pressed on something stands still, but the hand means it to go down. Without this
# much velocity [m/s] for each newton, a model would learn to stop pushing at the first touch.
_PRESSING = 2 * MM
_END_PERIODS = 6  # a pause at the end stays, since it shows how hard to press


@dataclass(frozen=True)
class Demonstration:
    """The tool's pose, and the world's wrench on it, in a fixed frame with z up. It ends seated."""

    source: Path
    times: Array
    tool: Pose
    wrench: Array
    pin_length: float | None = None  # where the source tells it


def cut_insertion(shown: Demonstration, pin_length: float) -> Array:
    """The last descent into the bores, in the hole's frame, less its pauses and the peg's weight.

    The last pose gives the frame: it tells where the bores are better than any estimate.
    """
    if shown.pin_length and shown.pin_length != pin_length:
        raise InputError(
            f"{shown.source}: its pins are {shown.pin_length / MM:g} mm long, and the scene's "
            f"{pin_length / MM:g} mm. Give the --scene of its part."
        )
    _check_units(shown)
    seated = shown.tool[-1]
    pose = pose_from_seat(shown.tool, seated)
    start = max(np.flatnonzero(pose[:, 2] >= pin_length + _START_HEIGHT), default=0)
    times = shown.times
    _check_motion(shown.source, times[start:], pose[start:], pin_length)
    wrench = wrench_in_hole_axes(shown.wrench, seated)
    wrench -= np.median(wrench[pose[:, 2] > pin_length + CLEAR][-HANGING_READINGS:], axis=0)

    periods = np.arange(times[-1], times[start] - 1e-6, -PERIOD)[::-1]
    rows = np.column_stack([np.interp(periods, times, column) for column in (*pose.T, *wrench.T)])
    _check_press(shown.source, rows[-3:, WRENCH][:, 2].mean())
    # The velocity that follows each reading, since that is what a model must answer it with.
    velocity = np.diff(rows[:, POSE], axis=0, append=rows[-1:, POSE]) / PERIOD
    kept = (np.abs(velocity) / _STILL).max(1) > 1
    kept[-_END_PERIODS:] = True
    _check_pace(shown.source, velocity[kept], pin_length)
    velocity[:, 2] -= _PRESSING * rows[:, WRENCH][:, 2]
    insertion: Array = np.hstack([rows, velocity])[kept]
    return insertion


def _check_units(shown: Demonstration) -> None:
    if (way := np.abs(shown.tool.position - shown.tool.position[-1]).max()) > _FURTHEST:
        raise InputError(
            f"{shown.source}: the tool moves by {way:.3g} m. "
            "For other units, head the columns as in z_mm."
        )
    if (load := np.abs(shown.wrench).max()) > _STRONGEST:
        raise InputError(
            f"{shown.source}: the wrench reaches {load:.3g} N or Nm. "
            "For other units, head the columns as in fz_mN and tz_Nmm."
        )


def _check_motion(source: Path, times: Array, pose: Array, pin_length: float) -> None:
    if (height := pose[:, 2].max()) <= pin_length + CLEAR:
        raise InputError(
            f"{source}: it ends {height / MM:.1f} mm below its highest point, and the pins are "
            f"{pin_length / MM:g} mm long. It should start above the block and end with the peg "
            "seated, with z up. For other pins, give their --scene."
        )
    if (seconds := times[-1] - times[0]) > _LONGEST or seconds < _SHORTEST:
        raise InputError(
            f"{source}: the insertion takes {seconds:g} s, and may take {_SHORTEST:g} to "
            f"{_LONGEST:g} s. For other units, head the column as in time_ms."
        )
    if (angle := np.abs(pose[:, 3:]).max()) > _MOST_TURNED:
        raise InputError(
            f"{source}: the peg turns by {angle:.2g} rad on its way in. "
            "For other units, head the columns as in yaw_deg."
        )


def _check_pace(source: Path, velocity: Array, pin_length: float) -> None:
    if (seconds := len(velocity) * PERIOD) > _LONGEST_MOVING:
        raise InputError(
            f"{source}: the peg moves for {seconds:.0f} s on its way in, and may move for "
            f"{_LONGEST_MOVING:g} s. Leave it out."
        )
    if -velocity[:, 2].sum() * PERIOD < pin_length / 2:
        raise InputError(
            f"{source}: the peg goes in at under {_STILL[2] / MM:g} mm/s, which counts as a pause. "
            "For other units, head the column as in time_ms."
        )


def _check_press(source: Path, force: float) -> None:
    if force < _LEAST_PRESS:
        raise InputError(
            f"{source}: at the end fz has changed by {force:+.1f} N. It should end with the peg "
            "pressed home, by about 5 N. The wrench is the world's on the hand, so that "
            "pressing down reads as +z."
        )
