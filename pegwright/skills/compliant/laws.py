"""The force-control laws, each from a batch of cells to their next motion.

Both ask for the same wrench at a centre of compliance: a push down, and springs towards an aim.
The springs are uncoupled there, so a force through the centre shifts the peg without turning it.
A motion has the shape (cells, 6) and goes into `cells.command.motion`.
"""

from dataclasses import dataclass

import numpy as np

from pegwright.cell import limits
from pegwright.cell.batch import CellBatch, Reading
from pegwright.cell.command import PERIOD
from pegwright.cell.parts import MM
from pegwright.cell.pose import Array, Mask, Pose, turned
from pegwright.skills.observations import lowest_edge

# For `cells.command.stiffness`, in N/m and Nm/rad. A stiffer arm drags more as the peg gives way.
ARM_STIFFNESS = (2000.0, 20.0)

# Past the chamfer by more than the error of the peg's believed place in the hand.
_ENTRY_MARGIN = 0.5 * MM
# Slowing down ends this far before the block's face and before the seat.
_TOUCH_MARGIN = 1.5 * MM
_BRAKING_RATE = 7.0  # 1/s


@dataclass(frozen=True)
class Compliance:
    """How the peg gives way. The stiffnesses should not exceed the arm's own."""

    press: float = 6.0  # N, until the pins are in; then the cell's force limit
    stiffness: float = 1200.0  # N/m, sideways
    tilt_stiffness: float = 10.0  # Nm/rad
    yaw_stiffness: float = 2.0  # Nm/rad
    centre: tuple[float, float, float] = (0.0, 0.0, 0.0)  # in the peg's frame
    touch_speed: float = 0.015  # m/s, where the peg may meet the block's face or its seat


@dataclass(frozen=True)
class Pid:
    """Gains over the arm's stiffness, so that they have no units. Time counts in periods."""

    proportional: float = 0.1
    integral: float = 0.5
    derivative: float = 0.0


def impedance_motion(cells: CellBatch, seat: Pose, compliance: Compliance) -> Array:
    """Stretches the arm's spring so that it gives the wanted wrench. Reads no force.

    `seat` is where each peg should end up, of shape (cells, 6) or (6,).
    """
    wrench = wanted_wrench(cells, cells.now, seat, compliance)
    return slowed(cells, exerting(cells, wrench), seat, compliance.touch_speed)


def pid_motion(
    cells: CellBatch, seat: Pose, compliance: Compliance, gains: Pid, tare: Array
) -> Array:
    """Moves the position loop's goal until the sensor reads the wanted wrench.

    Δx = (P Δe + I e + D Δ²e) / K. In this incremental form nothing winds up against a limit.
    `tare` is the sensor's reading when the peg touches nothing.
    """
    now, last, before = (
        wanted_wrench(cells, reading, seat, compliance) + reading.wrench - tare
        for reading in cells.recent
    )
    change = (
        gains.proportional * (now - last)
        + gains.integral * now
        + gains.derivative * (now - 2 * last + before)
    )
    return slowed(cells, _stretch(cells, change), seat, compliance.touch_speed)


def hanging_wrench(cells: CellBatch) -> Array:
    """The mean of the recent readings: a tare, if the peg has touched nothing during them."""
    mean: Array = np.mean([reading.wrench for reading in cells.recent], axis=0)
    return mean


def has_entered(cells: CellBatch, seat: Pose) -> Mask:
    """Whether every pin is past its chamfer."""
    part, peg = cells.part, cells.now.peg
    pins = np.array([pin.centre for pin in part.pins])
    highest = peg[:, 2] + (peg[:, 3:4] * pins[:, 1] - peg[:, 4:5] * pins[:, 0]).max(1)
    depth = seat.vector[..., 2] + part.pin_length - highest
    entered: Mask = depth > max(part.chamfer_mm, 0.5) * MM + _ENTRY_MARGIN
    return entered


def wanted_wrench(cells: CellBatch, reading: Reading, seat: Pose, compliance: Compliance) -> Array:
    """What the arm should do to the peg, about the tool point, in the base frame's axes."""
    peg, entered = Pose(reading.peg), has_entered(cells, seat)
    centre = peg.apply(compliance.centre)
    force = compliance.stiffness * (seat.apply(compliance.centre) - centre)
    springs = (compliance.tilt_stiffness, compliance.tilt_stiffness, compliance.yaw_stiffness)
    moment = turned((seat - peg)[:, 3:], peg.yaw) * springs
    # The bores know better than the estimate where they are.
    force[entered, :2] = moment[entered, 2] = 0.0
    limit = cells.command.max_force
    force[:, 2] = -np.where(entered, limit, np.minimum(compliance.press, limit))
    return about_tool(reading, force, centre) + np.hstack([np.zeros_like(moment), moment])


def about_tool(reading: Reading, force: Array, point: Array) -> Array:
    """The wrench at the tool point of a force through another point."""
    return np.hstack([force, np.cross(point - reading.tool[:, :3], force)])


def exerting(cells: CellBatch, wrench: Array) -> Array:
    """The motion after which an arm that stands still pushes with this wrench.

    One that moves meets a drag of its stiffness times the period, which damps it.
    """
    return _stretch(cells, wrench) + (Pose(cells.now.tool) - Pose(cells.now.reference))


def slowed(cells: CellBatch, motion: Array, seat: Pose, touch_speed: float) -> Array:
    """The motion, with its descent slow enough for a soft landing on the block or the seat."""
    above_seat = lowest_edge(cells, Pose(cells.now.peg)) - seat.vector[..., 2]
    gap = np.where(has_entered(cells, seat), above_seat, above_seat - cells.part.pin_length)
    speed = touch_speed + _BRAKING_RATE * np.maximum(gap - _TOUCH_MARGIN, 0.0)
    slow = motion.copy()
    slow[:, 2] = np.maximum(motion[:, 2], -np.minimum(speed, limits.CONTACT_SPEED) * PERIOD)
    return slow


def _stretch(cells: CellBatch, wrench: Array) -> Array:
    """Of the arm's spring under a wrench, as a change of x, y, z, roll, pitch and yaw."""
    stretch = wrench / np.repeat(cells.command.stiffness, 3, axis=1)
    return np.hstack([stretch[:, :3], turned(stretch[:, 3:], -cells.now.tool[:, 5])])
