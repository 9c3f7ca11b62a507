"""What a scene describes. Numbers are in SI units unless their name says otherwise."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from pegwright.cell.arm import Arm
from pegwright.cell.camera import Camera
from pegwright.cell.panda import PANDA
from pegwright.cell.parts import Part
from pegwright.cell.spec import Spec
from pegwright.sim.placement import Placement

MOST_PARTS = 6


def _ascending(pair: tuple[float, float]) -> tuple[float, float]:
    if pair[0] > pair[1]:
        raise ValueError("write the lower number first")
    return pair


Share = Annotated[float, Field(ge=0, le=0.5)]
Friction = Annotated[float, Field(ge=0.01, le=2)]
FrictionRange = Annotated[tuple[Friction, Friction], AfterValidator(_ascending)]
Gain = Annotated[float, Field(ge=0, le=4)]
Disturbance = Literal["hole_slides", "peg_slides", "blackout"]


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
    """With `parts`, the scene's `part` is the first of them."""

    time_limit_s: Annotated[float, Field(gt=0, le=3600)]
    arm: Arm = PANDA
    parts: Annotated[dict[str, Part], Field(max_length=MOST_PARTS)] = Field(default_factory=dict)
    part: Part
    sensor: Literal["tracker", "camera"]
    placement: Placement
    randomise: Randomise
    noise: Noise
    camera: Camera
    disturbances: tuple[Disturbance, ...]
    clutter: Clutter | None = None

    @property
    def kit(self) -> dict[str, Part]:
        """Every part, by name."""
        return self.parts or {"part": self.part}

    @model_validator(mode="before")
    @classmethod
    def _parts_start_from_part(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        usual, parts = values.get("part"), values.get("parts")
        if not (isinstance(usual, dict) and isinstance(parts, dict)):
            return values
        whole = {name: usual | own if isinstance(own, dict) else own for name, own in parts.items()}
        return values | {"parts": whole}

    @field_validator("part")
    @classmethod
    def _is_the_first_of_parts(cls, part: Part, known: ValidationInfo) -> Part:
        return next(iter(known.data.get("parts", {}).values()), part)

    @field_validator("sensor")
    @classmethod
    def _can_tell_the_parts_apart(cls, sensor: str, known: ValidationInfo) -> str:
        if sensor == "camera" and len(known.data.get("parts", ())) > 1:
            raise ValueError("an estimator knows one part, so several need 'sensor: tracker'")
        return sensor

    @field_validator("placement")
    @classmethod
    def _suits_arm_and_parts(cls, placement: Placement, known: ValidationInfo) -> Placement:
        if not {"arm", "parts", "part"} <= known.data.keys():
            return placement  # their own mistakes are reported
        for place in placement.extremes:
            if not known.data["arm"].can_reach(place.raised(0.1)):
                x, y, _ = place.position
                raise ValueError(
                    f"a part at ({x:.2f}, {y:.2f}) is out of the arm's reach. "
                    "Move `centre` or the arm's `base`, or reduce `spread`"
                )
        if not placement.has_room_for([*known.data["parts"].values()] or [known.data["part"]]):
            raise ValueError(
                "there is no room for every peg and hole. Widen `spread`, reduce `apart`, "
                "or use fewer or smaller parts"
            )
        return placement

    @field_validator("disturbances")
    @classmethod
    def _can_happen(cls, mishaps: tuple[str, ...], known: ValidationInfo) -> tuple[str, ...]:
        parts = known.data.get("part"), *known.data.get("parts", {}).values()
        if "peg_slides" in mishaps and any(part and part.needs_holder for part in parts):
            raise ValueError("a peg that starts in a holder cannot slide. Leave peg_slides out")
        return mishaps
