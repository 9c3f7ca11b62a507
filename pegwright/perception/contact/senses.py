"""What the cell senses of a contact, in the tool's heading frame.

Level vectors are complex numbers, x + iy. A tilt or a moment is given as the way in which it leans
the top of the peg, so that a force F at a height h above a point has the moment h F about it.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pegwright.cell import panda
from pegwright.cell.cell import Cell
from pegwright.cell.pose import Array, Pose

Level = NDArray[np.complex128]
_PAIRS = np.array([0, 1, 6, 7, 12, 13, 18, 19, 24, 25, 27, 28])  # x and y, which turn


def sense(cell: Cell, hole: Pose) -> Array:
    """A row for each of the cell's recent readings, newest first. The peg must be in the hand."""
    batch, command = cell.batch, cell.batch.command
    fixed = [*command.stiffness[0], *batch.tool_from_peg.vector[0, :3], command.max_force[0]]
    rows = np.array(
        [
            np.concatenate(
                [
                    reading.peg[0] - hole.vector,
                    reading.tool_rates[0],
                    reading.reference[0] - reading.tool[0],
                    reading.reference_rates[0],
                    reading.wrench[0],
                    fixed,
                ]
            )
            for reading in batch.recent
        ]
    )
    rows[:, 26] += cell.part.mass_kg * panda.GRAVITY
    pairs = rows.take(_PAIRS, axis=1).view(complex) * np.exp(-1j * batch.now.tool[0, 5])
    rows[:, _PAIRS] = pairs.view(float)
    return rows


@dataclass(frozen=True)
class Spatial:
    """A pose, a motion or a wrench, parted into what is across the bores and what is along them."""

    across: Level
    up: Array
    lean: Level
    twist: Array

    @classmethod
    def of(cls, six: Array) -> "Spatial":
        x, y, z, about_x, about_y, about_z = (six[..., axis] for axis in range(6))
        return cls(x + 1j * y, z, about_y - 1j * about_x, about_z)

    def lean_at(self, height: Array | float) -> Level:
        """A wrench's moment about a point this much higher."""
        return self.lean - height * self.across


class Senses:
    """Names the columns of rows from `sense`, of shape (..., columns)."""

    def __init__(self, rows: Array) -> None:
        self.peg = Spatial.of(rows[..., 0:6])  # from the hole
        self.motion = Spatial.of(rows[..., 6:12])  # of the tool, a second
        self.lag = Spatial.of(rows[..., 18:24] - rows[..., 6:12])  # which the damper resists
        self.depth, self.tool_height = -self.peg.up, -rows[..., 34]  # of and from the pin tips
        self._tips_aside = rows[..., 32] + 1j * rows[..., 33]
        # Two measures of the hole's wrench on the peg, about the middle of the pin tips. The
        # controller's spring has far less noise than the wrist, but leaves out the damper.
        self.felt = self._about_tips(rows[..., 24:30])
        self.sprung = self._about_tips(-rows[..., 12:18] * rows[..., 30:32].repeat(3, axis=-1))
        self.stiffness, self.max_force = rows[..., 30:32], rows[..., 35]

    def _about_tips(self, about_tool: Array) -> Spatial:
        wrench, aside = Spatial.of(about_tool), self._tips_aside
        lean = wrench.lean_at(-self.tool_height) + aside * wrench.up
        twist = wrench.twist - (aside.conjugate() * wrench.across).imag
        return Spatial(wrench.across, wrench.up, lean, twist)
