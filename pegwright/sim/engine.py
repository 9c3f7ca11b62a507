"""What a physics engine provides, for a batch of cells."""

from collections.abc import Sequence
from typing import Literal, Protocol

from pegwright.cell.arm import Arm
from pegwright.cell.parts import Part
from pegwright.cell.pose import Array, Ids, Pose
from pegwright.errors import InputError, missing_extra, quoted
from pegwright.sim.setup import Setup

EngineName = Literal["bullet", "mujoco"]

# Columns of `Engine.contacts`: net forces [N], then the deepest peg–hole overlap [m].
# The peg is the chosen part's. Any block is a hole, and a holder is part of the table.
PEG_ON_HOLE, PEG_ON_TABLE, HAND_ON_HOLE, HAND_ON_TABLE, ON_OTHER_PEGS, OVERLAP = range(6)


class Engine(Protocol):
    """The arrays hold the true state after the last step, with a row for each cell."""

    rate: int  # steps a second
    chosen: int  # the part that `contacts`, `place_hole` and `push_peg` are about
    joints: Array
    joint_speeds: Array
    contacts: Array

    @property
    def hand_width(self) -> Array: ...

    @property
    def pegs(self) -> Pose:
        """Of shape (parts, cells, 6)."""

    def reset(self, ids: Ids, setup: Setup) -> None: ...

    def drive_fingers(self, speeds: Array) -> None:
        """Opens each finger at this speed [m/s], with no more than the grip force."""

    def step(self, torques: Array) -> None: ...

    def read_wrench(self) -> Array:
        """Of the hand on the flange, in the hand's frame: the mean since the last reading."""

    def place_hole(self, hole: Pose) -> None: ...

    def push_peg(self, force: Array) -> None:
        """Until changed, an outside force [N] acts on the peg, level with its pin tips."""

    def close(self) -> None: ...


def open_engine(name: EngineName, arm: Arm, parts: Sequence[Part], cells: int) -> Engine:
    if name == "bullet":
        from pegwright.sim.bullet import BulletEngine

        return BulletEngine(arm, parts, cells)
    if name != "mujoco":
        raise InputError(f"There is no engine {quoted(name)}. Choose bullet or mujoco.")
    with missing_extra("mujoco"):
        from pegwright.sim.mujoco import MujocoEngine
    return MujocoEngine(arm, parts, cells)
