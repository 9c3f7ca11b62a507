"""What a scene describes. Numbers are in SI units unless their name says otherwise."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from pegwright.cell import limits
from pegwright.cell.camera import Camera
from pegwright.cell.parts import Part, Spec
from pegwright.cell.pose import Pose


def _ascending(pair: tuple[float, float]) -> tuple[float, float]:
    if pair[0] > pair[1]:
        raise ValueError("write the lower number first")
    return pair


Share = Annotated[float, Field(ge=0, le=0.5)]
Friction = Annotated[float, Field(ge=0.01, le=2)]
FrictionRange = Annotated[tuple[Friction, Friction], AfterValidator(_ascending)]
Gain = Annotated[float, Field(ge=0, le=4)]
Disturbance = Literal["hole_slides", "peg_slides", "blackout"]


class Placement(Spec):
    """Peg and hole each stand within ±`spread` of `centre`, turned by up to ±`yaw`."""

    centre: tuple[float, float]
    spread: Annotated[float, Field(gt=0)]
    apart: Annotated[float, Field(ge=0.1)]
    yaw: Annotated[float, Field(ge=0, le=1)]

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if self.apart > 2 * self.spread:
            raise ValueError("`spread` leaves too little room. Make it at least half of `apart`")
        for dx, dy in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
            x, y = self.centre[0] + dx * self.spread, self.centre[1] + dy * self.spread
            if not limits.in_workspace(Pose.at(x, y, 0.1).vector):
                raise ValueError(
                    f"a part at ({x:.2f}, {y:.2f}) is out of the arm's reach. "
                    "Move `centre` towards [0.5, 0] or reduce `spread`"
                )
        return self


class Randomise(Spec):
    """Drawn uniformly for each episode, and hidden from skills."""

    mass_share: Share
    gravity: Annotated[float, Field(ge=0, le=0.2)]
    gain_share: Share
    hole_friction: FrictionRange
    finger_friction: FrictionRange


class Noise(Spec):
    """Standard deviations. The bias and the offsets are bounds, drawn once an episode."""

    joint: Annotated[float, Field(ge=0, le=0.002)]
    force: Annotated[float, Field(ge=0, le=10)]
    force_bias: Annotated[float, Field(ge=0, le=10)]
    torque: Annotated[float, Field(ge=0, le=1)]
    pixel: Annotated[float, Field(ge=0, le=100)]  # of 255
    tracker_mm: Annotated[float, Field(ge=0, le=50)]
    tracker_deg: Annotated[float, Field(ge=0, le=30)]
    hole_offset_mm: Annotated[float, Field(ge=0, le=200)]
    hole_offset_deg: Annotated[float, Field(ge=0, le=30)]


class Clutter(Spec):
    """What troubles the camera, drawn for each episode."""

    objects: Annotated[int, Field(ge=0, le=8)] = 0
    colour: Annotated[float, Field(ge=0, le=0.4)] = 0.0  # how far each colour may stray, of 1
    pattern: Share = 0.0  # how far the table's brightness may stray
    hidden_share: Annotated[float, Field(ge=0, le=1)] = 0.0  # of the block's top face
    blur_px: Annotated[float, Field(ge=0, le=8)] = 0.0  # the most
    exposure: Annotated[tuple[Gain, Gain], AfterValidator(_ascending)] = (1.0, 1.0)


class Scene(Spec):
    sensor: Literal["tracker", "camera"]
    time_limit_s: Annotated[float, Field(gt=0, le=3600)]
    part: Part
    placement: Placement
    randomise: Randomise
    noise: Noise
    camera: Camera
    disturbances: tuple[Disturbance, ...]
    clutter: Clutter | None = None
