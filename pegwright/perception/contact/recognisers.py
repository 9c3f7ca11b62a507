"""Runs any contact-state recogniser, one reading at a time."""

from pathlib import Path
from typing import Annotated, Protocol

import numpy as np
from pydantic import AfterValidator, Field

from pegwright.cell.parts import Part
from pegwright.cell.pose import Array
from pegwright.models import Manifest, Model
from pegwright.perception.contact import features
from pegwright.perception.contact.states import STATES, State

SHIPPED = Path(__file__).with_name("models")


class Recogniser(Protocol):
    def __call__(self, rows: Array) -> State:
        """From this period's `sense`. Call it once a period."""

    def forget(self) -> None:
        """The next reading does not follow from the last."""


def _present_version(version: int) -> int:
    if version != features.VERSION:
        raise ValueError(
            f"the model takes version {version}, and this Pegwright makes {features.VERSION}. "
            "Run `pegwright train-contact` again"
        )
    return version


class ContactManifest(Manifest):
    """The graph maps the features to a score for each state, of which the highest wins.

    A filter puts out `memory` numbers after the scores, and takes them after the next features.
    """

    features: Annotated[int, AfterValidator(_present_version)]
    memory: Annotated[int, Field(ge=0, le=10_000)] = 0

    def shapes(self) -> tuple[list[int], list[int]]:
        return [features.SIZE + self.memory], [len(STATES) + self.memory]


class TrainedRecogniser:
    def __init__(self, model: Model[ContactManifest], part: Part) -> None:
        self.part = part
        self._input = np.zeros((1, *model.manifest.shapes()[0]), dtype=np.float32)
        self._run = model.bound_to(self._input)

    def forget(self) -> None:
        self._input[:] = 0.0

    def __call__(self, rows: Array) -> State:
        self._input[:, : features.SIZE] = features.features(rows[None], self.part)
        scores, memory = np.split(self._run()[0], [len(STATES)])
        self._input[0, features.SIZE :] = memory
        return STATES[int(scores.argmax())]
