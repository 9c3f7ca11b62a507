"""The contact state from the statics of a rigid pin in a bore, after Whitney (1982).

Loads are those that the hand puts on the peg. `side` is the force across the bore, and `lean` the
moment about the tip, signed so that a side force at a height h gives h `side`. Both may be complex.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pegwright.cell.parts import MM, Part
from pegwright.cell.pose import Array
from pegwright.perception.contact.senses import Senses
from pegwright.perception.contact.states import HOLD, STILL, TOUCH, State

FRICTION = 0.4  # the most that a shipped scene draws
_SEATED_WITHIN = 1 * MM
_DEPTH_ERROR = 0.5 * MM  # of the peg's believed place in the hand
_MOMENT_ERROR = 0.1  # Nm, of the controller's spring as a measure of the load


@dataclass(frozen=True)
class Fit:
    """A pin in its bore."""

    radius: float
    clearance: float  # diametral
    friction: float

    def wall_forces(self, depth: float, side: complex, lean: complex) -> tuple[complex, complex]:
        """What the pin puts on the wall at the mouth and at its tip, as it slides in.

        They add up to `side`, and with their friction they balance `lean`.
        """
        mouth = (lean - self.friction * self.radius * side) / depth
        return mouth, side - mouth

    def jams(self, depth: float, push: float, side: complex, lean: complex) -> bool:
        """Whether the load lies outside the jamming diagram. With λ = l / 2rμ, the pin slides if

        |Fx / Fz| < 1 / μ   and   |M / (r Fz) + μ (1 + λ) Fx / Fz| < λ,   where M = -lean.
        """
        mouth, tip = self.wall_forces(depth, side, lean)
        return push <= self.friction * max(abs(side), abs(mouth - tip))

    def wedges(self, depth: float, tilt: float) -> bool:
        """Whether the pin touches on both sides so near the mouth that each contact lies in the
        other's friction cone. Then no push frees it. This takes a tilt of more than c / μ.
        """
        return abs(tilt) * depth >= self.clearance and depth < 2 * self.radius * self.friction


@dataclass(frozen=True)
class WhitneyRecogniser:
    """Takes the pins for one of their mean radius, and a twist for a pinch between them."""

    part: Part
    fit: Fit

    @classmethod
    def of(cls, part: Part, friction: float = FRICTION) -> Self:
        radius = float(np.mean([pin.radius for pin in part.pins]))
        return cls(part, Fit(radius, part.clearance_mm * MM, friction))

    def forget(self) -> None:
        """It keeps nothing between readings."""

    def __call__(self, rows: Array) -> State:
        senses, part, fit = Senses(rows[0]), self.part, self.fit
        depth, push = float(senses.depth), abs(float(senses.felt.up))
        side = -complex(senses.felt.across)
        if depth >= part.pin_length - _SEATED_WITHIN:
            return "seated"
        # The force has the sensor's noise on top of its bias.
        loaded = np.hypot(push, abs(side)) >= HOLD
        if depth < part.chamfer_mm * MM + _DEPTH_ERROR:
            return "surface" if loaded and depth > -2 * _DEPTH_ERROR else "free"

        # The wrist's moments are too noisy this far from the sensor, so the spring's stand in.
        height = float(senses.tool_height)
        lean = height * side - complex(senses.sprung.lean_at(height))
        mouth, tip = fit.wall_forces(depth, side, lean)
        reach = max(float(np.linalg.norm(pin.centre)) for pin in part.pins) or fit.radius
        twist = abs(float(senses.sprung.twist))
        pinch = (abs(mouth) + abs(tip) - abs(side)) / 2
        if pinch < TOUCH + _MOMENT_ERROR / depth and twist < 2 * TOUCH * reach + _MOMENT_ERROR:
            return "one-point" if loaded else "free"
        spare = push - fit.friction * twist / reach
        stuck = fit.jams(depth, spare, side, lean) or fit.wedges(depth, float(abs(senses.peg.lean)))
        return "jammed" if stuck and loaded and abs(senses.motion.up) < STILL else "two-point"
