"""Where on the table the parts stand."""

from collections.abc import Sequence
from itertools import count
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from pegwright.cell.parts import MM, Part
from pegwright.cell.pose import Array, Pose
from pegwright.cell.spec import Spec

_BETWEEN_PARTS = 10 * MM
_DRAWS_TO_FIND_ROOM = 3000
_Coordinate = Annotated[float, Field(ge=-10, le=10)]


class Placement(Spec):
    """Pegs and holes each stand within ±`spread` of `centre`, turned by up to ±`yaw`."""

    centre: tuple[_Coordinate, _Coordinate]
    spread: Annotated[float, Field(gt=0, le=10)]
    apart: Annotated[float, Field(ge=0.1)]
    yaw: Annotated[float, Field(ge=0, le=1)]

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if self.apart > 2 * self.spread:
            raise ValueError("`spread` leaves too little room. Make it at least half of `apart`")
        return self

    @property
    def extremes(self) -> list[Pose]:
        """The corners of the square, the middles of its sides, and its centre."""
        x, y = np.add.outer(self.centre, (-self.spread, 0, self.spread))
        return [Pose.at(along, across) for along in x for across in y]

    def draw(self, parts: Sequence[Part], cells: int, rng: np.random.Generator) -> Array:
        """x and y, of shape (2, parts, cells, 2): the pegs', then the holes'."""
        places = self._scatter(parts, cells, rng, None)
        assert places is not None
        return places.reshape(2, len(parts), cells, 2)

    def has_room_for(self, parts: Sequence[Part]) -> bool:
        return self._scatter(parts, 4, np.random.default_rng(0), _DRAWS_TO_FIND_ROOM) is not None

    def _scatter(
        self, parts: Sequence[Part], cells: int, rng: np.random.Generator, most_draws: int | None
    ) -> Array | None:
        """Draws anew whatever stands too close to something else."""
        outlines = [part.plate for part in parts] + [part.block for part in parts]
        radii = np.array([np.hypot(*size[:2]) / 2 for size in outlines])
        apart = np.maximum(self.apart, np.add.outer(radii, radii) + _BETWEEN_PARTS)
        np.fill_diagonal(apart, 0)
        places = np.zeros((len(radii), cells, 2))
        for _ in range(most_draws) if most_draws else count():
            close = (np.linalg.norm(places[:, None] - places, axis=-1) < apart[..., None]).any(1)
            if not close.any():
                return places + self.centre
            places[close] = rng.uniform(-1, 1, (close.sum(), 2)) * self.spread
        return None
