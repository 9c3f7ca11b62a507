"""The leaf with which a person moves the peg."""

from collections import deque

import numpy as np

from pegwright.cell.pose import Array
from pegwright.skills.insertion import Insertion
from pegwright.skills.skill import Steps, Timeout

# Steps that come faster than the periods are dropped, so that the arm stops when the keys do.
_BACKLOG = 2


class Jog(Insertion):
    """Moves the held peg as the studio's keys and buttons say, until it is pressed home.

    Fails as `Insert` does.
    """

    timeout: Timeout = 300.0
    """The skill fails if it takes longer."""

    def initialise(self) -> None:
        super().initialise()
        self._nudges = deque[Array](maxlen=_BACKLOG)

    def nudge(self, step: Array) -> None:
        """A change of x, y, z, roll, pitch and yaw in the base frame, which takes one period."""
        self._nudges.append(step)

    def steer(self) -> Steps:
        while True:
            self.cell.move_by(*self._nudges.popleft() if self._nudges else np.zeros(6))
            yield
