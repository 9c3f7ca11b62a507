"""Checks that end a skill before it does harm. Each raises `Failed`."""

from typing import Annotated

import numpy as np
from annotated_types import Ge, Le

from pegwright.cell import limits
from pegwright.cell.cell import Cell
from pegwright.cell.pose import Pose
from pegwright.models import Tensor
from pegwright.skills.quantities import Newtons
from pegwright.skills.skill import Failed

ForceLimit = Annotated[Newtons, Ge(5), Le(limits.MAX_FORCE)]

# The controller bounds the push, so a reading this far past the limit is a blow from outside.
_FORCE_MARGIN = 15.0
# The workspace is the tool's, and a part lies below that and is placed by an estimate.
_PLACE_MARGIN = np.array([0.15, 0.15, 0.15, 0.25, 0.25, np.pi])


def keep_force_within(cell: Cell, max_force: float) -> None:
    """Bounds this period's push, and fails after a blow."""
    force = cell.batch.now.wrench[0, :3]
    if force @ force > (max_force + _FORCE_MARGIN) ** 2:
        raise Failed("too much force")
    cell.limit_force(max_force)


def check_grip(cell: Cell) -> None:
    if not cell.holding:
        raise Failed("dropped")


def check_place(part: Pose) -> None:
    """Refuses a part's pose that the arm plainly cannot serve, such as one in millimetres."""
    beyond = np.abs(part.vector - part.vector.clip(limits.LOWEST, limits.HIGHEST))
    if (beyond > _PLACE_MARGIN).any():
        raise Failed("out of reach")


def check_actions(cell: Cell, actions: Tensor) -> None:
    if not np.isfinite(actions).all():
        cell.park()
        raise Failed("invalid action")
