"""What the statistical recognisers are shown.

No feature depends on which way the load points, or on the peg's place across the hole, so that a
hole that is some millimetres from its estimate reads the same.
"""

import numpy as np

from pegwright.cell import panda
from pegwright.cell.parts import MM, Part
from pegwright.cell.pose import Array
from pegwright.models import Tensor
from pegwright.perception.contact.senses import Senses

VERSION = 1
SIZE = 66
CORE = 14  # the first columns, for the recognisers that cannot cope with many

_WRIST_HEIGHT = float(panda.HAND_FROM_TOOL.position[2])  # of the sensor, above the tool
_USUAL_FRICTION = 0.3
_USUAL_DAMPING = 300.0  # Ns/m
# Each quantity is divided by the least change of it that means something.
_SPEED, _TURN_RATE, _MOMENT, _TWIST = 0.003, 0.01, 0.05, 0.03


def features(rows: Array, part: Part) -> Tensor:
    """From (readings, recent, columns) of `sense` to (readings, SIZE).

    asinh keeps both a newton and a blow of hundreds within a few units.
    """
    senses = Senses(rows)
    felt, sprung, motion = senses.felt, senses.sprung, senses.motion
    inside = np.maximum(senses.depth, 2 * MM)
    side = abs(felt.across)
    felt_lean, sprung_lean = felt.lean_at(inside / 2), sprung.lean_at(inside / 2)
    # The moment at the sensor is the quietest sign of a side force, which has a long lever there.
    lever = senses.tool_height + _WRIST_HEIGHT
    levered = -felt.lean_at(lever) / (lever - inside / 2)
    along = np.exp(-1j * np.angle(levered))
    drag = felt.up * -np.tanh((motion.up + senses.lag.up) / _SPEED)  # against the intended motion
    of_each_reading = [
        senses.depth / (0.5 * MM),
        (part.pin_length - senses.depth) / (0.5 * MM),
        felt.up,
        abs(levered),
        side,
        abs(felt_lean) / _MOMENT,
        abs(felt.twist + sprung.twist) / _TWIST,
        abs(sprung_lean) / _MOMENT,
        abs(sprung.twist) / _TWIST,
        abs(motion.up) / _SPEED,
        drag - _USUAL_FRICTION * side,
        np.hypot(felt.up, side),
        np.sqrt(2 * felt.up**2 + 2 * abs(levered) ** 2 + (felt.twist / _TWIST) ** 2),
        abs(senses.peg.lean) * inside / max(part.clearance_mm * MM, 0.05 * MM),
        abs(felt.twist) / _TWIST,
        sprung.up,
        abs(sprung.across),
        abs(sprung.lean_at(senses.tool_height)) / _TWIST,
        motion.up / _SPEED,
        abs(motion.across) / _SPEED,
        abs(motion.lean) / _TURN_RATE,
        senses.lag.up / _SPEED,
        (felt.across * along).real,
        abs((felt.across * along).imag),
        (sprung.across * along).real,
        (sprung_lean * along).real / _MOMENT,
        drag,
        abs(felt.up) - _USUAL_FRICTION * side,
        abs(levered + 0.3 * felt.across),
        felt.up + sprung.up - _USUAL_DAMPING * senses.lag.up,
    ]
    of_all = [
        abs(felt_lean.mean(1)) / _MOMENT,
        abs(felt.twist.mean(1)) / _TWIST,
        abs(levered[:, 0] + levered[:, 1]),
        abs(levered[:, 0] - levered[:, 1]),
        felt.up[:, 0] - felt.up[:, 1:].mean(1),
        senses.stiffness[:, 0, 1] / 10,
    ]
    now, before = np.array(of_each_reading).transpose(2, 0, 1)[:2]
    shown: Tensor = np.arcsinh(np.concatenate([now, before, of_all]).T, dtype=np.float32, order="C")
    return shown
