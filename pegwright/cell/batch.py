"""What a batch of cells senses, believes and is told to do. Running is a batch of one."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields

import numpy as np

from pegwright.cell import panda
from pegwright.cell.arm import Arm
from pegwright.cell.command import PERIOD, Command
from pegwright.cell.parts import Part
from pegwright.cell.pose import Array, Ids, Mask, Pose, cross_matrix

STEADY_READINGS = 3
_WIDTH_TOLERANCE = 0.0015
# A hanging peg reads about -2.5 N, give or take its mass, the sensor's bias and its noise.
_SUPPORT_FORCE = 3.5
_LEFT_SUPPORT = 0.003  # once the peg has moved this far up or down, what was felt no longer holds


@dataclass
class Reading:
    """One period's sensor values and beliefs. Every field has a row for each cell."""

    joints: Array
    tool: Array  # pose
    tool_rates: Array  # change of the pose a second
    reference: Array  # the pose that the controller pulls the tool towards
    reference_rates: Array
    hand_width: Array
    wrench: Array  # of the world on the hand, about the tool point, in the base frame's axes
    holding: Mask
    peg: Array  # believed pose; NaN until the peg has been located or held
    supported: Mask  # whether something under the peg has been felt at this height


class CellBatch:
    """A driver reads `command`, moves the arms for one period, and calls `sense`."""

    def __init__(
        self, cells: int, arm: Arm, parts: Mapping[str, Part], tool_pose: Callable[[Array], Pose]
    ) -> None:
        self.arm, self.parts = arm, parts
        self.chosen, self.part = 0, next(iter(parts.values()))  # the one that is being worked on
        self._set_aside: dict[int, tuple[Array, Array]] = {}  # beliefs about the other parts
        self.fault: str | None = None  # such as "encoders lost"; the arm no longer moves
        self.command = Command(cells)
        self.recent: deque[Reading] = deque(maxlen=STEADY_READINGS)  # newest first
        self.tool_from_peg = Pose(np.zeros((cells, 6)))
        self._support_height = np.full(cells, np.nan)
        self._tool_pose = tool_pose  # from joints

    @property
    def now(self) -> Reading:
        return self.recent[0]

    @property
    def payload(self) -> Array:
        """The mass [kg] believed to be in each hand."""
        return np.where(self.now.holding, self.part.mass_kg, 0.0)

    def start(self, ids: Ids, joints: Array, hand_width: Array) -> Pose:
        """Forgets all about these cells, which are at rest. Returns their tool poses."""
        tool = self._tool_pose(joints)
        still, no = np.zeros((len(ids), 6)), np.zeros(len(ids), dtype=bool)
        pose, unknown = tool.vector, still + np.nan
        first = Reading(joints, pose, still, pose, still, hand_width, still, no, unknown, no)
        while len(self.recent) < STEADY_READINGS:
            self.recent.append(Reading(*(value.copy() for value in vars(first).values())))
        for reading in self.recent:
            for field in fields(Reading):
                getattr(reading, field.name)[ids] = getattr(first, field.name)
        self._support_height[ids] = np.nan
        self.command.stop(ids)
        self.command.hand_width[ids] = hand_width
        return tool

    def choose(self, name: str) -> None:
        """Turns to another of the parts. No peg may be in the hand."""
        self._set_aside[self.chosen] = self.now.peg.copy(), self._support_height
        self.chosen, self.part = list(self.parts).index(name), self.parts[name]
        unknown = self.now.peg + np.nan, self._support_height + np.nan
        peg, self._support_height = self._set_aside.get(self.chosen, unknown)
        for reading in self.recent:
            reading.peg[:], reading.supported[:] = peg, self._is_supported(peg)

    def believe_peg_at(self, ids: Ids, peg: Pose) -> None:
        """Takes a new estimate of a peg that is not in the hand."""
        for reading in self.recent:
            reading.peg[ids] = peg.vector

    def believe_peg_held(self, ids: Ids, tool_from_peg: Pose) -> None:
        """Starts these cells with the peg already in the hand."""
        self.tool_from_peg.vector[ids] = tool_from_peg.vector
        self.believe_peg_at(ids, Pose(self.now.tool[ids]) @ tool_from_peg)
        self.command.hand_width[ids] = 0.0
        for reading in self.recent:
            reading.holding[ids] = True
            reading.wrench[ids, 2] = -self.part.mass_kg * panda.GRAVITY

    def sense(
        self, joints: Array, hand_width: Array, wrench: Array, reference: Array, rates: Array
    ) -> None:
        """Takes a period's readings. `wrench` is the hand's on the flange, in the hand's frame."""
        before = self.now
        tool = self._tool_pose(joints)
        external = _external_wrench(wrench, tool)
        holding = (
            (self.command.hand_width < hand_width - _WIDTH_TOLERANCE)
            & (np.abs(hand_width - self.part.handle[1]) < _WIDTH_TOLERANCE)
            & (np.abs(hand_width - before.hand_width) < _WIDTH_TOLERANCE)
        )
        grasped = np.flatnonzero(holding & ~before.holding)
        if len(grasped):
            self._note_grasp(grasped, self._tool_at_touch(grasped, tool[grasped]))
        peg = before.peg.copy()
        if holding.any():
            peg[holding] = (tool @ self.tool_from_peg).vector[holding]

        pushed_up = external[:, 2] + self.part.mass_kg * panda.GRAVITY > _SUPPORT_FORCE
        self._support_height = np.where(holding & pushed_up, peg[:, 2], self._support_height)
        self._support_height[np.abs(peg[:, 2] - self._support_height) > _LEFT_SUPPORT] = np.nan
        self.recent.appendleft(
            Reading(
                joints,
                tool.vector,
                (tool - Pose(before.tool)) / PERIOD,
                reference.copy(),
                rates.copy(),
                hand_width,
                external,
                holding,
                peg,
                self._is_supported(peg),
            )
        )

    def _is_supported(self, peg: Array) -> Mask:
        level: Mask = np.abs(peg[:, 2] - self._support_height) < 0.0005
        return level

    def _tool_at_touch(self, ids: Ids, tool: Pose) -> Pose:
        """Where the tool was when the pads met the handle. The peg has moved with it since."""
        older, old = self.recent[1], self.recent[0]
        closing = 2 * panda.FINGER_SPEED * PERIOD
        # How many periods after `old` the gap closed, by the last width read before it did.
        gaps = np.array([older.hand_width[ids], old.hand_width[ids]]) - self.part.handle[1]
        periods = np.where(gaps[1] > 0.0003, gaps[1] / closing, gaps[0] / closing - 1).clip(-1, 1)
        then = Pose(old.tool[ids])
        change = np.where(periods[:, None] > 0, tool - then, then - Pose(older.tool[ids]))
        return Pose(then.vector + periods[:, None] * change)

    def _note_grasp(self, ids: Ids, tool: Pose) -> None:
        standing_below = tool.vector * (1, 1, 0, 0, 0, 1)
        peg = self.now.peg[ids]
        in_hand = (tool.inverse() @ Pose(np.where(np.isnan(peg), standing_below, peg))).vector
        # Closing pads centre the handle between them and square it up to their faces.
        in_hand[:, [1, 3, 5]] = 0.0
        self.tool_from_peg.vector[ids] = in_hand


_TOOL_FROM_HAND = panda.HAND_FROM_TOOL.inverse()
_HAND_CENTRE = _TOOL_FROM_HAND.apply(panda.HAND_CENTRE)


_FLIP = _TOOL_FROM_HAND.rotation.T
_FLANGE_LEVER, _WEIGHT_LEVER = cross_matrix(_TOOL_FROM_HAND.position), cross_matrix(_HAND_CENTRE)


def _external_wrench(on_flange: Array, tool: Pose) -> Array:
    """Takes the hand's own weight off the sensor's reading, and moves it to the tool point."""
    rotation = tool.rotation
    weight = -panda.HAND_MASS * panda.GRAVITY * rotation[:, 2]
    force = on_flange[:, :3] @ _FLIP
    moment = on_flange[:, 3:] @ _FLIP + force @ _FLANGE_LEVER - weight @ _WEIGHT_LEVER
    in_tool = np.stack([force - weight, moment], axis=1)
    external: Array = (in_tool @ rotation.swapaxes(1, 2)).reshape(-1, 6)
    return external
