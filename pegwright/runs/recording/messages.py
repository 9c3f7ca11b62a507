"""Version 1 of the recording format: a class for each topic, from which its JSON Schema comes.

A field may be added if it has a default. Any other change needs a new `FORMAT`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Literal, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, field_validator

from pegwright.cell.parts import PartName
from pegwright.cell.pose import Pose
from pegwright.runs.setting import Setting
from pegwright.sim.scene import Scene
from pegwright.sim.snapshot import BODIES_OF_A_PART, Snapshot
from pegwright.skills.skill import Setback

FORMAT = 1

Six = Annotated[list[float], Field(min_length=6, max_length=6)]
Joints = Annotated[list[float], Field(min_length=6, max_length=7)]
NodeStatus = Literal["RUNNING", "SUCCESS", "FAILURE", "SKIPPED", "HALTED"]


class Message(BaseModel):
    model_config = ConfigDict(ser_json_inf_nan="strings")  # JSON has no NaN
    topic: ClassVar[str]

    t: float = Field(ge=0, le=1e6, description="Simulated seconds since the first tick.")


class NodeInfo(BaseModel):
    name: str
    tag: str
    parent: int | None
    file: str
    line: int


class Header(Message):
    """All that the episode depends on. Other messages give a node as its place in `nodes`."""

    topic = "/header"

    format: int = Field(ge=1)
    setting: Setting
    seed: int = Field(ge=0)
    scene: dict[str, Any]
    files: dict[str, str] = Field(min_length=1, description="Tree files' text, the main first.")
    nodes: list[NodeInfo] = Field(min_length=1)

    @field_validator("nodes")
    @classmethod
    def _form_a_tree(cls, nodes: list[NodeInfo]) -> list[NodeInfo]:
        if any(
            node.parent is not None and not 0 <= node.parent < n for n, node in enumerate(nodes)
        ):
            raise ValueError("a node comes before its parent")
        return nodes


class Models(Message):
    """The hash of each model that has been loaded so far."""

    topic = "/models"

    sha256: dict[str, str]


class NodeChange(Message):
    """A node's new status, with the cause or the expression behind it."""

    topic = "/nodes"

    node: int
    status: NodeStatus
    why: str


class Write(Message):
    """A blackboard write. A subtree's own key is `Subtree/key`. An unset key's value is null."""

    topic = "/blackboard"

    key: str
    value: Any
    node: int | None


class State(Message):
    """One control period. Poses are x, y, z, roll, pitch and yaw in the base frame, in SI units."""

    topic = "/state"

    joints: Joints
    hand_width: float
    tool: Six
    wrench: Six = Field(description="As sensed: force, then torque about the tool point.")
    peg: Six = Field(description="The truth.")
    hole: Six = Field(description="The truth.")
    contact: float = Field(description="The true force of the peg on the hole, as a mean.")
    part: int = Field(0, ge=0, description="Which of the scene's parts `peg` and `hole` are of.")
    bodies: list[Six] = Field(
        [], description="With several parts or a holder: each part's peg, hole and holder."
    )

    def snapshot(self) -> Snapshot:
        joints = np.array(self.joints)
        if self.bodies:
            return Snapshot(joints, self.hand_width, Pose(np.array(self.bodies)), self.part)
        return Snapshot.of_one_part(
            joints, self.hand_width, Pose.at(*self.peg), Pose.at(*self.hole)
        )


class Command(Message):
    """What the tree asks of the arm for the next period."""

    topic = "/command"

    motion: Six
    hand_width: float
    max_force: float
    stiffness: list[float]


class Picture(Message):
    """The part of the camera's frame that a skill looked at."""

    topic = "/pictures"

    window: list[int] = Field(description="Left, top, columns, rows and step, in pixels.")
    jpeg: str = Field(json_schema_extra={"contentEncoding": "base64"})


class Estimate(Message):
    """Where a part was found, and where it was."""

    topic = "/estimates"

    part: PartName
    pose: Six
    uncertainty: float
    truth: Six


class Verdict(Message):
    """The last message. `status` is ERROR if a node raised an exception."""

    topic = "/verdict"

    status: str
    cause: str | None = Field(description="Null for a success.")
    setbacks: tuple[Setback, ...]
    peak_force_n: float
    shortfall: str | None = Field(None, description="What is missing from the goal.")


TOPICS: dict[str, type[Message]] = {kind.topic: kind for kind in Message.__subclasses__()}

Sink = Callable[[Message], None]
Kind = TypeVar("Kind", bound=Message)


@dataclass
class Recording:
    """`messages` are in the order in which things happened, and follow the header."""

    header: Header
    messages: list[Message] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.scene = Scene.model_validate(self.header.scene)

    def fits(self, message: Message) -> bool:
        """Whether the nodes, joints and parts that it speaks of are the header's."""
        match message:
            case NodeChange(node=int(node)) | Write(node=int(node)):
                return 0 <= node < len(self.header.nodes)
            case State(joints=joints, part=part, bodies=bodies):
                parts = len(self.scene.kit)
                has_all = len(bodies) == BODIES_OF_A_PART * parts or (not bodies and parts == 1)
                return has_all and part < parts and len(joints) == len(self.scene.arm.joints)
        return not isinstance(message, Header)

    def all(self, kind: type[Kind]) -> list[Kind]:
        return [message for message in self.messages if type(message) is kind]

    @property
    def verdict(self) -> Verdict | None:
        """None if the recording was cut short."""
        last = self.messages[-1] if self.messages else None
        return last if isinstance(last, Verdict) else None

    @property
    def duration(self) -> float:
        return self.messages[-1].t if self.messages else 0.0
