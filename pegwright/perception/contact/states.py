"""The ways in which a held peg can touch the hole, and the thresholds that part them."""

from typing import Literal, get_args

State = Literal["free", "surface", "one-point", "two-point", "jammed", "seated"]
STATES: tuple[State, ...] = get_args(State)
FREE, SURFACE, ONE_POINT, TWO_POINT, JAMMED, SEATED = range(len(STATES))

TOUCH = 1.0  # N. The force sensor's bias is as large, so less cannot be told from nothing.
HOLD = 2.0  # N on the peg, from which one that is pinched and stands still is jammed
STILL = 0.005  # m/s along the bores. A stuck peg still rocks at up to about this speed.
