"""How an insertion is judged, whatever moves the peg, and the base of the scripted ones."""

from abc import abstractmethod
from contextlib import closing

from pegwright.cell import peg_state
from pegwright.cell.cell import Cell
from pegwright.cell.parts import MM
from pegwright.cell.pose import Pose
from pegwright.skills.observations import lowest_edge
from pegwright.skills.safeguards import ForceLimit, check_grip, check_place, keep_force_within
from pegwright.skills.skill import Failed, Skill, Steps, Timeout


def seat_of(cell: Cell, hole: Pose) -> Pose:
    """The pose of a peg that is all the way in."""
    return hole.raised(-cell.part.pin_length)


def depth_in(cell: Cell, hole: Pose) -> float:
    """Of the lowest edge of a pin, below the block's top face."""
    return float(hole.vector[2] - lowest_edge(cell.batch, Pose(cell.batch.now.peg))[0])


def is_seated(cell: Cell, hole: Pose) -> bool:
    """Raises `Failed` if the peg is gone, the hole out of reach, or the seat passed unfelt."""
    check_grip(cell)
    check_place(hole)
    if cell.batch.now.peg[0, 2] < seat_of(cell, hole).vector[2] - 2 * MM:
        raise Failed("missed")  # there is no block here
    return bool(peg_state.inserted(cell.batch, hole)[0])


def why_not_seated(cell: Cell, hole: Pose) -> str:
    """The cause when time runs out."""
    depth = depth_in(cell, hole)
    if depth > cell.part.pin_length - 2 * MM and not cell.batch.now.supported[0]:
        return "missed"
    return "jammed" if depth > 4 * MM else "missed" if depth > -2 * MM else "timed out"


class Insertion(Skill):
    """A leaf that can stand in `Insert`'s place. A subclass writes `steer`; this judges the end.

    When time runs out it fails with "jammed" if the pins are in the bores and with "missed" if they
    are on the block. It may also fail with "dropped" or "too much force".
    """

    hole: Pose
    """The middle of the block's top face."""
    max_force: ForceLimit = 7.0
    """The hardest that the arm may push."""
    timeout: Timeout = 8.0
    """The skill fails if it takes longer."""

    @abstractmethod
    def steer(self) -> Steps:
        """Commands a motion and yields, until the peg is seated. Returning gives up.

        The peg counts as seated only once it has been pressed home with about 4 N.
        """

    @property
    def seat(self) -> Pose:
        """The pose of a peg that is all the way in."""
        return seat_of(self.cell, self.hole)

    @property
    def depth(self) -> float:
        """Of the lowest edge of a pin, below the block's top face."""
        return depth_in(self.cell, self.hole)

    def run(self) -> Steps:
        cell = self.cell
        with closing(self.steer()) as steps:
            while not is_seated(cell, self.hole):
                keep_force_within(cell, self.max_force)
                try:
                    next(steps)
                except StopIteration:
                    raise Failed(self.cause_of_timeout()) from None
                yield

    def cause_of_timeout(self) -> str:
        return why_not_seated(self.cell, self.hole)
