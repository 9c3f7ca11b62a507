"""The leaf that runs a trained policy."""

from pathlib import Path
from typing import Annotated

import numpy as np
from annotated_types import Ge, Gt, Le

from pegwright.cell import limits, peg_state
from pegwright.cell.pose import Pose
from pegwright.models import Model
from pegwright.skills.interface import PolicyManifest
from pegwright.skills.observations import Aim, Observer
from pegwright.skills.quantities import Metres, Newtons, Radians
from pegwright.skills.skill import Failed, Skill, Steps

SHIPPED = Path(__file__).with_name("models")
ForceLimit = Annotated[Newtons, Ge(5), Le(limits.MAX_FORCE)]

# The controller bounds the push, so a reading this far past the limit is a blow from outside.
_FORCE_MARGIN = 15.0


class PolicySkill(Skill):
    """Each period the network alone chooses the motion and the hand. The leaf judges the end."""

    model: str
    """A model's name, or the path of its folder."""
    max_force: ForceLimit = limits.MAX_FORCE
    """The hardest that the arm may push."""

    def target(self) -> Pose:
        """Where the peg should end up."""
        raise NotImplementedError

    def is_done(self, target: Pose) -> bool:
        """Asked before each period. May raise `Failed`."""
        raise NotImplementedError

    def setup(self, **_: object) -> None:
        """A missing or broken model shows before anything moves, unless a key names it."""
        try:
            name = self.model
        except LookupError:
            return
        self._load(name)

    def run(self) -> Steps:
        cell, model = self.cell, self._load(self.model)
        interface, target, max_force = model.manifest.interface, self.target(), self.max_force
        observer = Observer(interface.observes, interface.history, 1)
        aim = Aim(target[None], np.zeros(1))
        was_holding = cell.holding
        while not self.is_done(target):
            force = cell.batch.now.wrench[0, :3]
            if force @ force > (max_force + _FORCE_MARGIN) ** 2:
                raise Failed("too much force")
            if was_holding and not cell.holding and cell.hand_width < cell.part.handle[1]:
                raise Failed("dropped")
            was_holding |= cell.holding
            cell.limit_force(max_force)
            actions = model(observer.observe(cell.batch, aim))
            if not np.isfinite(actions).all():
                raise Failed("invalid action")
            interface.command(cell.batch, actions)
            yield
            aim.periods += 1

    def _load(self, name: str) -> Model[PolicyManifest]:
        return self.workplace.models.load(name, PolicyManifest, SHIPPED)


class Policy(PolicySkill):
    """Runs any model from its manifest, until the peg is held steadily at the goal."""

    goal: Pose
    """Of the peg."""
    tolerance: Annotated[Metres, Gt(0)] = 0.002
    angle: Annotated[Radians, Gt(0)] = 0.03
    """The tolerance of roll, pitch and yaw."""

    def target(self) -> Pose:
        if self.cell.peg is None:
            raise Failed("not seen")
        return self.goal

    def is_done(self, target: Pose) -> bool:
        near = self.tolerance
        return bool(peg_state.reached(self.cell.batch, target, near, near, self.angle)[0])
