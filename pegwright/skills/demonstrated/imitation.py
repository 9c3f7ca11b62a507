"""The leaves that run a model learned from demonstrations."""

from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from annotated_types import Ge, Le
from pydantic import Field

from pegwright.cell import panda
from pegwright.cell.parts import MM
from pegwright.cell.pose import Array, Pose
from pegwright.models import Manifest, Model
from pegwright.skills.demonstrated.hole_frame import (
    pose_from_seat,
    rates_in_base_axes,
    wrench_in_hole_axes,
)
from pegwright.skills.insertion import Insertion
from pegwright.skills.quantities import Seconds
from pegwright.skills.safeguards import check_actions
from pegwright.skills.skill import Steps

SHIPPED = Path(__file__).with_name("models")
CLEAR = 1 * MM  # pins this far above the block touch nothing
HANGING_READINGS = 20  # of those before the touch, whose median is taken off the wrench
_STILL = 0.3 * MM

Method = Literal["dmp", "gmr", "hmm"]


class ImitationManifest(Manifest):
    """Each period the graph maps pose, wrench and its memory to velocity and its next memory.

    All are in the hole's frame and in SI units. The memory starts as zeros.
    """

    method: Method
    demonstrations: int
    memory: Annotated[int, Field(ge=0)]

    def shapes(self) -> tuple[list[int], list[int]]:
        return [12 + self.memory], [6 + self.memory]


class _Imitation(Insertion):
    """The model alone chooses the motion."""

    model: str
    """A model's name, or the path of its folder."""
    patience: Annotated[Seconds, Ge(0.25), Le(60)] = 1.0
    """The skill fails once the peg has stood still this long without being seated."""

    def setup(self, **_: object) -> None:
        """A missing or broken model shows before anything moves, unless a key names it."""
        with suppress(LookupError):
            self._load()

    def steer(self) -> Steps:
        cell, model = self.cell, self._load()
        seated = self.seat @ cell.batch.tool_from_peg[0].inverse()
        memory = np.zeros(model.manifest.memory)
        # The peg's weight and the sensor's bias, from the readings before the pins touch.
        hanging = np.array([0, 0, -cell.part.mass_kg * panda.GRAVITY, 0, 0, 0])
        untouched = deque([hanging], maxlen=HANGING_READINGS)
        trail = deque[Array](maxlen=round(self.patience / cell.period))
        while len(trail) != trail.maxlen or np.ptp(np.array(trail), axis=0).max() > _STILL:
            now = cell.batch.now
            if self.depth < -CLEAR:
                untouched.append(now.wrench[0])
                hanging = np.median(np.array(untouched), axis=0)
            pose = pose_from_seat(Pose(now.tool), seated)[0]
            wrench = wrench_in_hole_axes(now.wrench - hanging, seated)[0]
            output = model(np.concatenate([pose, wrench, memory], dtype=np.float32)[None])[0]
            check_actions(cell, output)
            velocity, memory = np.split(output.astype(float), [6])
            cell.move_by(*rates_in_base_axes(velocity, seated) * cell.period)
            trail.append(pose[:3])
            yield

    def _load(self) -> Model[ImitationManifest]:
        return self.workplace.models.load(self.model, ImitationManifest, SHIPPED)


class DmpInsert(_Imitation):
    """Inserts along a demonstrated movement primitive, yielding to forces that depart from its own.

    Fails as `Insert` does.
    """

    model: str = "dmp"
    """A model's name, or the path of its folder."""


class GmrInsert(_Imitation):
    """Inserts at the velocity with which the demonstrations answered the wrench that it feels.

    It steers by touch alone, so it must start over the bores. Fails as `Insert` does.
    """

    model: str = "gmr"
    """A model's name, or the path of its folder."""


class HmmInsert(_Imitation):
    """Inserts at the velocity demonstrated for its position, wrench and stage of the insertion.

    A hidden Markov model follows the stage. Fails as `Insert` does.
    """

    model: str = "hmm"
    """A model's name, or the path of its folder."""
