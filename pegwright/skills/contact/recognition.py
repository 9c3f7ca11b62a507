"""Leaves that tell how the held peg touches the hole."""

from contextlib import suppress
from typing import Annotated

import numpy as np
from annotated_types import Gt, Le, MinLen

from pegwright.cell.parts import MM
from pegwright.cell.pose import Pose
from pegwright.perception.contact.recognisers import (
    SHIPPED,
    ContactManifest,
    Recogniser,
    TrainedRecogniser,
)
from pegwright.perception.contact.senses import sense
from pegwright.perception.contact.states import State
from pegwright.perception.contact.whitney import FRICTION, WhitneyRecogniser
from pegwright.skills.insertion import depth_in
from pegwright.skills.skill import CheckedCondition
from pegwright.trees import Out

_OUT_OF_TOUCH = 8 * MM  # above the block. No recogniser was trained on a peg that is carried about.


class _Recognising(CheckedCondition):
    hole: Pose
    """The middle of the block's top face."""
    model: str = "contact-ensemble"
    """A recogniser's name or the path of its folder, or `whitney` for the analytical one."""
    friction: Annotated[float, Gt(0), Le(2)] = FRICTION
    """The most that `whitney` should expect between the pins and the bores."""

    def setup(self, **_: object) -> None:
        """A missing or broken model shows before anything moves, unless a key names it."""
        self._trained: dict[str, TrainedRecogniser] = {}
        self._asked_at = -np.inf
        self._answer: State = "free"
        with suppress(LookupError):
            self._recogniser()

    def _recognise(self) -> State | None:
        """None without the peg in the hand."""
        cell, hole = self.cell, self.hole
        if not cell.holding:
            return None
        aside = np.hypot(*cell.batch.now.peg[0, :2] - hole.position[:2])
        if depth_in(cell, hole) < -_OUT_OF_TOUCH or aside > np.linalg.norm(cell.part.block[:2]):
            return "free"
        # A filter must see each reading once, however often the tree is ticked.
        periods = (self.clock() - self._asked_at) / cell.period
        if periods > 0.5:
            recogniser = self._recogniser()
            if periods > 1.5:
                recogniser.forget()
            self._answer, self._asked_at = recogniser(sense(cell, hole)), self.clock()
        return self._answer

    def _recogniser(self) -> Recogniser:
        name, part = self.model, self.cell.part
        if name == "whitney":
            return WhitneyRecogniser.of(part, self.friction)
        if name not in self._trained or self._trained[name].part is not part:
            model = self.workplace.models.load(name, ContactManifest, SHIPPED)
            self._trained[name] = TrainedRecogniser(model, part)
        return self._trained[name]


class RecogniseContact(_Recognising):
    """Writes the contact state for a `Switch`. Fails, and writes nothing, if no peg is held."""

    state: Out[str]
    """One of free, surface, one-point, two-point, jammed and seated."""

    def holds(self) -> bool:
        if state := self._recognise():
            self.state = state
        self.feedback_message = state or "no peg is held"
        return state is not None


class InContactState(_Recognising):
    """Succeeds while the peg is held and touches the hole in one of these ways."""

    states: Annotated[list[State], MinLen(1)]
    """Any of free, surface, one-point, two-point, jammed and seated, separated by `;`."""

    def holds(self) -> bool:
        state = self._recognise()
        self.feedback_message = state or "no peg is held"
        return state in self.states
