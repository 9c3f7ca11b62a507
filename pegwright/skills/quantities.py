"""Port types with units, so that a tree file may say `5 mm` or `2 deg`."""

from typing import Annotated

from annotated_types import Gt, Le

from pegwright.cell import limits
from pegwright.trees import Unit

Metres = Annotated[float, Unit("m")]
Radians = Annotated[float, Unit("rad")]
Newtons = Annotated[float, Unit("N")]
Seconds = Annotated[float, Unit("s")]
MetresPerSecond = Annotated[float, Unit("m/s")]

Speed = Annotated[MetresPerSecond, Gt(0), Le(limits.MAX_SPEED)]
