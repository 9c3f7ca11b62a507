"""Builds the cell's bodies in a PyBullet world."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from pegwright.cell import panda
from pegwright.cell.arm import Arm, Link
from pegwright.cell.parts import Part
from pegwright.cell.pose import Array, Pose
from pegwright.sim import shapes
from pegwright.sim.bores import hole_wedges
from pegwright.sim.bullet_client import Client, pybullet

# PyBullet pads every hull by 0.001 of its units. A world built ten times larger makes that 0.1 mm,
# which the pieces are shrunk by. Forces grow with the scale, and moments with its square.
SCALE = 10.0
_PADDING = 0.001 / SCALE
_PIN, _PEG_BODY, _HAND, _FIXED = 1, 2, 4, 8  # collision groups

# Between 15 g fingers the solver does not converge, and the peg turns in the grasp. So they take
# over some of the hand's mass, in a way that keeps the total and its centre.
_FINGER = replace(panda.FINGER, mass=0.25, centre=panda.HAND_CENTRE - panda.FINGER.origin.position)
PALM = replace(panda.HAND, mass=panda.HAND_MASS - 2 * _FINGER.mass, centre=panda.HAND_CENTRE)


@dataclass
class _Piece:
    """A link as `createMultiBody` takes it. Parent 0 is the base."""

    link: Link
    parent: int
    shape: int = -1
    joint: int = pybullet.JOINT_FIXED
    axis: tuple[int, int, int] = (0, 0, 1)


@dataclass
class PartBodies:
    """One part's bodies, by PyBullet's ids, and its peg's inertia for 1 kg."""

    peg: int
    centre: Array
    moments: Array
    hole: list[int] = field(default_factory=list)
    holder: list[int] = field(default_factory=list)


class Bodies:
    """The robot, the parts and the table. What can move is made first, and has the lowest ids."""

    def __init__(self, client: Client, arm: Arm, parts: Sequence[Part]) -> None:
        self.client, size = client, len(arm.joints)
        self._joints, self._hand, self._fingers = list(range(size)), size, [size + 1, size + 2]
        self._robot = self._add_robot(arm)
        meets = _HAND | _FIXED | (_PIN | _PEG_BODY) * (len(parts) > 1)
        self._parts = [self._add_peg(part, meets) for part in parts]
        self._tables = {self._add_table([shapes.TABLE])}
        for part, bodies in zip(parts, self._parts, strict=True):
            block = self._add_fixed(self._boxes([shapes.block_box(part)]), _PEG_BODY | _HAND)
            wedges = (self._add_fixed(self._hull(w), _PIN) for w in hole_wedges(part, _PADDING))
            bodies.hole = [block, *wedges]
            if rails := shapes.holder_boxes(part):
                bodies.holder = [self._add_table(rails)]
                self._tables.update(bodies.holder)

    def _add_table(self, boxes: list[shapes.Box]) -> int:
        body = self._add_fixed(self._boxes(boxes), _PIN | _PEG_BODY | _HAND)
        self.client.changeDynamics(
            body, -1, lateralFriction=shapes.TABLE_FRICTION, frictionAnchor=1
        )
        return body

    def _boxes(self, boxes: list[shapes.Box]) -> int:
        shape: int = self.client.createCollisionShapeArray(
            [pybullet.GEOM_BOX] * len(boxes),
            halfExtents=[box.size / 2 * SCALE for box in boxes],
            collisionFramePositions=[box.centre * SCALE for box in boxes],
        )
        return shape

    def _hull(self, corners: Array) -> int:
        vertices = _listed((corners * SCALE).tobytes())
        shape: int = self.client.createCollisionShape(pybullet.GEOM_MESH, vertices=vertices)
        return shape

    def _add_fixed(self, shape: int, meets: int) -> int:
        body: int = self.client.createMultiBody(0, shape, useMaximalCoordinates=True)
        self.client.setCollisionFilterGroupMask(body, -1, _FIXED, meets)
        return body

    def _add_chain(self, pieces: list[_Piece], **base: Any) -> int:
        principal = [piece.link.principal_axes for piece in pieces]
        body: int = self.client.createMultiBody(
            **base,
            linkMasses=[piece.link.mass for piece in pieces],
            linkCollisionShapeIndices=[piece.shape for piece in pieces],
            linkVisualShapeIndices=[-1] * len(pieces),
            linkPositions=[piece.link.origin.position * SCALE for piece in pieces],
            linkOrientations=[piece.link.origin.quat_xyzw for piece in pieces],
            linkInertialFramePositions=[axes.position * SCALE for _, axes in principal],
            linkInertialFrameOrientations=[axes.quat_xyzw for _, axes in principal],
            linkParentIndices=[piece.parent for piece in pieces],
            linkJointTypes=[piece.joint for piece in pieces],
            linkJointAxis=[piece.axis for piece in pieces],
        )
        self.client.changeDynamics(body, -1, linearDamping=0, angularDamping=0)
        for link, (moments, _) in enumerate(principal):
            scaled = (moments * SCALE**2).tolist()
            self.client.changeDynamics(body, link, localInertiaDiagonal=scaled)
        return body

    def _add_robot(self, arm: Arm) -> int:
        client, joints, hand, fingers = self.client, self._joints, self._hand, self._fingers
        pieces = [_Piece(ln, i, joint=pybullet.JOINT_REVOLUTE) for i, ln in enumerate(arm.links)]
        pieces.append(
            _Piece(replace(PALM, origin=Pose.at(*arm.hand)), hand, self._boxes([shapes.PALM]))
        )
        for side in (1, -1):
            shape, slide = self._boxes(shapes.finger_boxes(side)), pybullet.JOINT_PRISMATIC
            pieces.append(_Piece(_FINGER, hand + 1, shape, slide, (0, side, 0)))
        robot = self._add_chain(pieces, baseMass=0)
        travel = [(0.0, panda.HAND_OPENING / 2 * SCALE)] * 2
        stops = [*zip(arm.each("lowest"), arm.each("highest"), strict=True), *travel]
        for joint, (low, high) in zip(joints + fingers, stops, strict=True):
            client.changeDynamics(robot, joint, jointLowerLimit=low, jointUpperLimit=high)
        # The default motors would hold the joints against our torques.
        client.setJointMotorControlArray(
            robot, joints, pybullet.VELOCITY_CONTROL, forces=[0] * len(joints)
        )
        for link in (hand, *fingers):
            # Without anchors, integration error lets a held peg creep though friction is to spare.
            client.changeDynamics(robot, link, frictionAnchor=1)
            client.setCollisionFilterGroupMask(robot, link, _HAND, _PIN | _PEG_BODY | _FIXED)
        origin = (0, 0, 0)
        gear = client.createConstraint(
            robot, fingers[0], robot, fingers[1], pybullet.JOINT_GEAR, (1, 0, 0), origin, origin
        )
        client.changeConstraint(gear, gearRatio=-1, erp=0.2, maxForce=1000 * SCALE)
        return robot

    def _add_peg(self, part: Part, meets: int) -> PartBodies:
        """The pins are weightless links, so that they alone meet the wedges."""
        pieces = []
        for pin in part.pins:
            middle = np.append(pin.centre, part.pin_length / 2)
            if pin.shape == "round":
                size = {"radius": pin.radius * SCALE, "height": part.pin_length * SCALE}
                solids = [self.client.createCollisionShape(pybullet.GEOM_CYLINDER, **size)]
            else:
                solids = [self._hull(h - middle) for h in shapes.pin_hulls(part, pin, _PADDING)]
            pieces += [_weightless(middle, solid) for solid in solids]
        groups = [_PEG_BODY, *[_PIN] * len(pieces), *[_PEG_BODY] * 4]
        # Two boxes meet only once they overlap. Hulls see the block coming, one point each, so
        # one in each quarter of the plate keeps a peg that is let go from sinking into it.
        plate, handle = shapes.peg_boxes(part)
        half = plate.size / (4, 4, 2)
        quarter = self._hull(np.array(list(product((-1, 1), repeat=3))) * (half - _PADDING))
        for signs in product((-1, 1), (-1, 1), [0]):
            pieces.append(_weightless(plate.centre + half * signs, quarter))
        centre, moments = shapes.peg_inertia(part)
        peg = self._add_chain(
            pieces,
            baseMass=part.mass_kg,
            baseCollisionShapeIndex=self._boxes([plate, handle]),
            baseInertialFramePosition=centre * SCALE,
        )
        for link, group in enumerate(groups, -1):
            self.client.changeDynamics(peg, link, lateralFriction=1.0)
            self.client.setCollisionFilterGroupMask(peg, link, group, meets)
        return PartBodies(peg, centre, moments)


@lru_cache(maxsize=4096)
def _listed(corners: bytes) -> Any:
    """PyBullet never frees a list of vertices, so every world is given the same lists."""
    return np.frombuffer(corners).reshape(-1, 3).tolist()


def _weightless(centre: Array, shape: int) -> _Piece:
    link = Link(Pose.at(*centre), 1e-6, np.zeros(3), 1e-12 * np.eye(3))
    return _Piece(link, 0, shape)
