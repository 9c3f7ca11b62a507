"""Where everything in one cell really is, at one moment."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pegwright.cell import panda
from pegwright.cell.arm import Arm
from pegwright.cell.pose import Array, Pose, rotation_from_rpy

OUT_OF_SIGHT = Pose.at(z=-1.0)
BODIES_OF_A_PART = 3


@dataclass(frozen=True)
class Snapshot:
    joints: Array
    hand_width: float
    bodies: Pose  # the peg, the hole and the holder of each part in turn
    chosen: int = 0

    @classmethod
    def of_one_part(cls, joints: Array, hand_width: float, peg: Pose, hole: Pose) -> Self:
        """A holder, if the part has one, stands under the peg."""
        holder = peg.raised(-max(peg.position[2], 0))
        return cls(joints, hand_width, Pose(np.array([peg.vector, hole.vector, holder.vector])))

    @property
    def peg(self) -> Pose:
        return self.bodies[BODIES_OF_A_PART * self.chosen]

    @property
    def hole(self) -> Pose:
        return self.bodies[BODIES_OF_A_PART * self.chosen + 1]

    def towards(self, later: "Snapshot", share: float) -> "Snapshot":
        """The state this share of the way to a later one."""
        return Snapshot(
            self.joints + share * (later.joints - self.joints),
            self.hand_width + share * (later.hand_width - self.hand_width),
            Pose(self.bodies.vector + share * (later.bodies - self.bodies)),
            self.chosen,
        )

    def arm_frames(self, arm: Arm) -> list[tuple[Array, Array]]:
        """Position and rotation of the cell's frame, each link, the hand and the two fingers."""
        frames = [(np.zeros(3), np.eye(3))]
        origins = *(link.origin for link in arm.links), Pose.at(*arm.hand)
        for origin, angle in zip(origins, (*self.joints, 0.0), strict=True):
            position, rotation = frames[-1]
            turn = origin.rotation @ rotation_from_rpy((0, 0, angle))
            frames.append((position + rotation @ origin.position, rotation @ turn))
        position, rotation = frames[-1]
        for side in (1, -1):
            offset = panda.FINGER.origin.position + (0, side * self.hand_width / 2, 0)
            frames.append((position + rotation @ offset, rotation * (side, side, 1)))
        return frames
