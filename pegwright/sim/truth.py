"""Where the peg really is, for the referee and for rewards."""

import numpy as np

from pegwright.cell.parts import MM, Part
from pegwright.cell.pose import Array, Mask, Pose

SEATED_WITHIN = 1 * MM


def pin_errors(part: Part, peg: Pose, hole: Pose) -> Array:
    """(cells, pins, 3): each pin's tip, from its bore's mouth, in the hole's frame."""
    centres = np.array([[*pin.centre, 0.0] for pin in part.pins])
    hole_from_peg = hole.inverse() @ peg
    tips = centres @ hole_from_peg.rotation.swapaxes(1, 2) + hole_from_peg.position[:, None]
    errors: Array = tips - centres
    return errors


def seated(part: Part, peg: Pose, hole: Pose) -> Mask:
    """Every pin is in its own bore, within 1 mm of its full length."""
    errors = pin_errors(part, peg, hole)
    in_bore = np.linalg.norm(errors[..., :2], axis=2) < (max(part.clearance_mm, 0) / 2 + 1) * MM
    deep = np.abs(errors[..., 2] + part.pin_length) <= SEATED_WITHIN
    all_pins: Mask = (in_bore & deep).all(1)
    return all_pins
