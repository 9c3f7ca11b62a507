"""The true contact state, from PyBullet's contacts and the peg's true motion alone."""

import numpy as np

from pegwright.cell.command import PERIOD
from pegwright.cell.parts import MM, Part
from pegwright.cell.pose import Array, Ids
from pegwright.perception.contact import states
from pegwright.sim import truth
from pegwright.sim.bullet import BulletEngine
from pegwright.sim.engine import PEG_ON_HOLE
from pegwright.sim.simulation import Simulation

# A wall's normal is level, a chamfer's rises by 45° and the top face's by 90°.
_UPWARDS = np.sin(np.radians(22.5))
_EVERY = 3  # physics steps


def loads(touches: Array, part: Part, top_face: float, tips: float) -> Array:
    """Three sums of the normal forces [N] in rows from `peg_touches`, given two heights.

    They are those under the pin tips at the top face or a chamfer, all the others, and the part of
    the others that is met by an opposite force.
    """
    heights, normals, sizes = touches[:, 2], touches[:, 3:6], touches[:, 6]
    at_mouth = heights > top_face - (part.chamfer_mm + 0.5) * MM
    resting = (normals[:, 2] > _UPWARDS) & at_mouth & (heights < tips + part.pin_length / 2)
    inside = sizes * ~resting
    opposed = (inside.sum() - np.linalg.norm(inside @ normals)) / 2
    return np.array([sizes @ resting, inside.sum(), opposed])


def label(facts: Array) -> Ids:
    """The states' numbers, for rows from `Witness.facts`. The first test that holds decides."""
    resting, inside, opposed, net, speed, seated = facts.T
    two_point = opposed >= states.TOUCH
    tests = {
        states.SEATED: seated > 0,
        states.FREE: (net < states.TOUCH) & ~two_point,
        states.SURFACE: resting >= np.minimum(inside, states.TOUCH),
        states.JAMMED: two_point & (net >= states.HOLD) & (np.abs(speed) < states.STILL),
        states.TWO_POINT: two_point,
    }
    return np.select(list(tests.values()), list(tests), states.ONE_POINT)


class Witness:
    """Watches the contacts of a simulation of one cell on PyBullet."""

    def __init__(self, sim: Simulation) -> None:
        assert isinstance(sim.engine, BulletEngine), "only PyBullet tells where the peg touches"
        self._sim, self._engine = sim, sim.engine
        self._loads: list[Array] = []
        self._steps, self._tips = 0, 0.0
        sim.before_step = self._watch

    def facts(self) -> Array:
        """Of the period that has just passed: the three `loads`, the hole's net force on the peg,
        its speed upwards, and whether it is seated. Forces are means, as single steps chatter.
        """
        sim = self._sim
        net = sim.contacts[:, 0, PEG_ON_HOLE].mean()
        speed = (sim.peg.vector[0, 2] - self._tips) / PERIOD
        seated = truth.seated(sim.scene.part, sim.peg, sim.hole)[0]
        return np.array([*np.mean(self._loads, axis=0), net, speed, seated])

    def _watch(self, _time_step: float) -> None:
        sim = self._sim
        step = self._steps % len(sim.contacts)
        if step == 0:
            self._loads, self._tips = [], sim.peg.vector[0, 2]
        if step % _EVERY == _EVERY - 1:
            touches, top_face = self._engine.peg_touches(0), sim.hole.vector[0, 2]
            self._loads.append(loads(touches, sim.scene.part, top_face, self._tips))
        self._steps += 1
