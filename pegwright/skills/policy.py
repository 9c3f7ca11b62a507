"""The leaf that runs a trained policy."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import numpy as np
from annotated_types import Gt

from pegwright.cell import limits
from pegwright.cell.pose import Pose
from pegwright.models import Model
from pegwright.skills.interface import ANGLE, TOLERANCE, PolicyManifest, let_go
from pegwright.skills.observations import Aim, Observer
from pegwright.skills.quantities import Metres, Radians
from pegwright.skills.safeguards import ForceLimit, check_actions, check_place, keep_force_within
from pegwright.skills.skill import Failed, Skill, Steps

SHIPPED = Path(__file__).with_name("models")


class _Pilot:
    """A model with its buffers, which are made once so that a skill starts quickly."""

    def __init__(self, model: Model[PolicyManifest]) -> None:
        self.interface = interface = model.manifest.interface
        self.observer = Observer(interface.observes, interface.history, 1)
        self.aim = Aim(Pose(np.zeros((1, 6))), np.zeros(1))
        self.act = model.bound_to(self.observer.stack)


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
        self._pilots: dict[str, _Pilot] = {}
        with suppress(LookupError):
            self._load(self.model)

    def run(self) -> Steps:
        cell, pilot = self.cell, self._load(self.model)
        target, max_force, aim = self.target(), self.max_force, pilot.aim
        check_place(target)
        aim.goal.vector[0], aim.periods[0] = target.vector, 0
        was_holding = cell.holding
        while not self.is_done(target):
            keep_force_within(cell, max_force)
            if was_holding and not cell.holding and cell.hand_width < cell.part.handle[1]:
                raise Failed("dropped")
            was_holding |= cell.holding
            pilot.observer.observe(cell.batch, aim)
            actions = pilot.act()
            check_actions(cell, actions)
            pilot.interface.command(cell.batch, actions.clip(-1, 1))
            yield
            aim.periods += 1

    def _load(self, name: str) -> _Pilot:
        if name not in self._pilots:
            self._pilots[name] = _Pilot(self.workplace.models.load(name, PolicyManifest, SHIPPED))
        return self._pilots[name]


class Policy(PolicySkill):
    """Runs any model from its manifest, until the peg is held steadily at the goal.

    If the manifest says that the peg ends released, it must instead have been felt to stand at the
    goal, and the hand must have opened. Letting go anywhere else fails with "dropped".
    """

    goal: Pose
    """Of the peg."""
    above: Metres = 0.0
    """The peg ends this far above the goal."""
    tolerance: Annotated[Metres, Gt(0)] = TOLERANCE
    angle: Annotated[Radians, Gt(0)] = ANGLE
    """The tolerance of roll, pitch and yaw."""

    def target(self) -> Pose:
        if self.cell.peg is None:
            raise Failed("not seen")
        self._interface, self._has_held = self._load(self.model).interface, False
        return self.goal.raised(self.above)

    def is_done(self, target: Pose) -> bool:
        cells = self.cell.batch
        self._has_held |= self.cell.holding
        if self._interface.arrived(cells, target, self.tolerance, self.angle)[0]:
            return True
        if self._interface.ends == "released" and self._has_held and let_go(cells)[0]:
            raise Failed("dropped")
        return False
