"""A residual policy: each motion is the impedance law's plus a network's."""

from contextlib import suppress
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import PrivateAttr

from pegwright.cell.batch import CellBatch
from pegwright.cell.pose import Array
from pegwright.models import Model, Tensor
from pegwright.skills.compliant.laws import Compliance, impedance_motion
from pegwright.skills.insertion import Insertion
from pegwright.skills.interface import Interface, PolicyManifest
from pegwright.skills.observations import Aim, Observer
from pegwright.skills.safeguards import check_actions
from pegwright.skills.skill import Steps

SHIPPED = Path(__file__).with_name("models")


class ResidualInterface(Interface):
    """Adds the two motions, in training and in running alike."""

    controller: Compliance  # a network has learned to correct this one and no other
    _aim: Aim = PrivateAttr()

    def towards(self, aim: Aim) -> Self:
        """A copy whose controller follows this aim's goal."""
        aimed = self.model_copy()
        aimed._aim = aim
        return aimed

    def command(self, cells: CellBatch, actions: Tensor | Array) -> None:
        super().command(cells, actions)
        cells.command.motion += impedance_motion(cells, self._aim.goal, self.controller)


class ResidualManifest(PolicyManifest):
    interface: ResidualInterface


class ResidualInsert(Insertion):
    """Inserts by impedance control, with a network's correction added to every motion.

    The motion is the force controller's plus the network's, and the controller alone already
    presses the peg in. Its settings are in the model's manifest. Fails as `Insert` does.
    """

    model: str = "residual"
    """A model's name, or the path of its folder."""

    def setup(self, **_: object) -> None:
        """A missing or broken model shows before anything moves, unless a key names it."""
        with suppress(LookupError):
            self._load()

    def steer(self) -> Steps:
        cells, model = self.cell.batch, self._load()
        aim = Aim(self.seat[None], np.zeros(1))
        interface = model.manifest.interface.towards(aim)
        observer = Observer(interface.observes, interface.history, 1)
        while True:
            actions = model(observer.observe(cells, aim))
            check_actions(self.cell, actions)
            interface.command(cells, actions.clip(-1, 1))
            yield
            aim.periods += 1

    def _load(self) -> Model[ResidualManifest]:
        return self.workplace.models.load(self.model, ResidualManifest, SHIPPED)
