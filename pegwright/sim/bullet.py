"""PyBullet: the engine of the demos and of every reported figure."""

import math
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from pegwright.cell import panda
from pegwright.cell.parts import Part
from pegwright.cell.pose import Array, Ids, Pose, cross_matrix
from pegwright.sim import shapes
from pegwright.sim.bullet_client import Client, pybullet
from pegwright.sim.engine import HAND_ON_HOLE, HAND_ON_TABLE, OVERLAP, PEG_ON_HOLE, PEG_ON_TABLE
from pegwright.sim.setup import Setup

RATE = 480
# PyBullet pads every hull by 0.001 of its units. A world built ten times larger makes that 0.1 mm,
# which the pieces are shrunk by. Forces grow with the scale, and moments with its square.
SCALE = 10.0
_PADDING = 0.001 / SCALE
_PIN, _PEG_BODY, _HAND, _FIXED = 1, 2, 4, 8  # collision groups
_ARM, _HAND_LINK, _FINGERS = list(range(7)), 7, [8, 9]
_PAIRS = (HAND_ON_HOLE, HAND_ON_TABLE), (PEG_ON_HOLE, PEG_ON_TABLE)

# Between 15 g fingers the solver does not converge, and the peg turns in the grasp. So they take
# over some of the hand's mass, in a way that keeps the total and its centre.
_FINGER = replace(panda.FINGER, mass=0.25, centre=panda.HAND_CENTRE - panda.FINGER.origin.position)
_PALM = replace(panda.HAND, mass=panda.HAND_MASS - 2 * _FINGER.mass, centre=panda.HAND_CENTRE)
_PALM_LEVER = cross_matrix(_PALM.centre)


class BulletEngine:
    """One PyBullet world for each cell."""

    rate = RATE

    def __init__(self, part: Part, cells: int) -> None:
        self._worlds = [_World(part) for _ in range(cells)]
        self.joints: Array = np.zeros((cells, 7))
        self.joint_speeds: Array = np.zeros((cells, 7))
        self.contacts: Array = np.zeros((cells, 5))

    @property
    def hand_width(self) -> Array:
        return np.array([world.hand_width() for world in self._worlds])

    @property
    def peg(self) -> Pose:
        return Pose(np.array([world.peg_pose() for world in self._worlds]))

    def reset(self, ids: Ids, setup: Setup) -> None:
        for row, cell in enumerate(ids):
            self._worlds[cell].reset(setup, row)
        self.joints[ids], self.joint_speeds[ids] = setup.joints, 0.0

    def drive_fingers(self, speeds: Array) -> None:
        for world, speed in zip(self._worlds, speeds, strict=True):
            world.drive_fingers(speed)

    def step(self, torques: Array) -> None:
        for cell, scaled in enumerate((torques * SCALE**2).tolist()):
            world = self._worlds[cell]
            self.joints[cell], self.joint_speeds[cell], _, _ = zip(*world.step(scaled), strict=True)
            self.contacts[cell] = world.contacts()

    def read_wrench(self) -> Array:
        return np.array([world.read_wrench() for world in self._worlds])

    def place_hole(self, hole: Pose) -> None:
        for cell, world in enumerate(self._worlds):
            world.place_hole(hole[cell])

    def push_peg(self, force: Array) -> None:
        for world, push in zip(self._worlds, force, strict=True):
            world.push = push * SCALE if push.any() else None

    def close(self) -> None:
        for world in self._worlds:
            world.client.close()


@dataclass
class _Piece:
    """A link as `createMultiBody` takes it. Parent 0 is the base."""

    link: panda.Link
    parent: int
    shape: int = -1
    joint: int = pybullet.JOINT_FIXED
    axis: tuple[int, int, int] = (0, 0, 1)


class _World:
    def __init__(self, part: Part) -> None:
        self.client = client = Client()
        self.push: Array | None = None
        client.configureDebugVisualizer(pybullet.COV_ENABLE_TINY_RENDERER, 0)
        client.setPhysicsEngineParameter(
            fixedTimeStep=1 / RATE,
            numSolverIterations=50,
            contactERP=0.5,  # the default lets a pressed pin sink by over 0.1 mm
            contactBreakingThreshold=0.008,  # stale contact points would bear a pin over its bore
            deterministicOverlappingPairs=1,
            enableConeFriction=1,
            collisionFilterMode=0,  # both masks must agree
        )
        self._peg_centre, self._peg_moments = shapes.peg_inertia(part)
        self._robot, self._peg = self._add_robot(), self._add_peg(part)
        self._table = self._add_fixed(self._boxes([shapes.TABLE]), _PIN | _PEG_BODY | _HAND)
        client.changeDynamics(
            self._table, -1, lateralFriction=shapes.TABLE_FRICTION, frictionAnchor=1
        )
        self._hole = [self._add_fixed(self._boxes([shapes.block_box(part)]), _PEG_BODY | _HAND)]
        for wedge in shapes.hole_wedges(part, _PADDING):
            self._hole.append(self._add_fixed(self._hull(wedge), _PIN))

    def reset(self, setup: Setup, row: int) -> None:
        client, peg, mass = self.client, setup.peg[row], setup.peg_mass[row]
        self._gravity = np.array([0, 0, -setup.gravity[row]])
        client.setGravity(*self._gravity * SCALE)
        self._hand_velocities, self._steps = np.zeros((2, 3)), 0
        self._on_hand: list[tuple[float, ...]] = []  # lever and force of each touch
        fingers = [setup.hand_width[row] / 2 * SCALE] * 2
        for joint, value in zip(_ARM + _FINGERS, [*setup.joints[row], *fingers], strict=True):
            client.resetJointState(self._robot, joint, value, 0.0)
        # PyBullet multiplies two bodies' friction, so the peg's is 1.
        for link in (_HAND_LINK, *_FINGERS):
            client.changeDynamics(self._robot, link, lateralFriction=setup.finger_friction[row])
        for body in self._hole:
            client.changeDynamics(body, -1, lateralFriction=setup.hole_friction[row])
        moments = self._peg_moments * mass * SCALE**2
        client.changeDynamics(self._peg, -1, mass=mass, localInertiaDiagonal=moments.tolist())
        centre = peg.apply(self._peg_centre) * SCALE
        client.resetBasePositionAndOrientation(self._peg, centre, peg.quat_xyzw)
        self.place_hole(setup.hole[row])
        self.push = None

    def place_hole(self, hole: Pose) -> None:
        position, quat = hole.position * SCALE, hole.quat_xyzw
        for body in self._hole:
            self.client.resetBasePositionAndOrientation(body, position, quat)

    def drive_fingers(self, speed: float) -> None:
        self.client.setJointMotorControlArray(
            self._robot,
            _FINGERS,
            pybullet.VELOCITY_CONTROL,
            targetVelocities=[speed * SCALE] * 2,
            forces=[panda.GRIP_FORCE * SCALE] * 2,
        )

    def step(self, torques: list[float]) -> Any:
        client = self.client
        client.setJointMotorControlArray(self._robot, _ARM, pybullet.TORQUE_CONTROL, forces=torques)
        if self.push is not None:
            centre, _ = client.getBasePositionAndOrientation(self._peg)
            foot = np.subtract(centre, (0, 0, self._peg_centre[2] * SCALE))
            client.applyExternalForce(self._peg, -1, self.push, foot, pybullet.WORLD_FRAME)
        client.stepSimulation()
        self._steps += 1
        return client.getJointStates(self._robot, _ARM)

    def hand_width(self) -> float:
        states = self.client.getJointStates(self._robot, _FINGERS)
        return float(states[0][0] + states[1][0]) / SCALE

    def peg_pose(self) -> Array:
        centre, quat = self.client.getBasePositionAndOrientation(self._peg)
        rotation = np.reshape(pybullet.getMatrixFromQuaternion(quat), (3, 3))
        origin = np.divide(centre, SCALE) - rotation @ self._peg_centre
        return Pose.from_matrix(origin, rotation).vector

    def contacts(self) -> list[float]:
        """A row of `Engine.contacts`. Also adds what touches the hand to the wrench's sums."""
        totals = [[0.0, 0.0, 0.0] for _ in range(OVERLAP)]
        overlap, hand, centre = 0.0, self._on_hand, None
        for point in self.client.getContactPoints():
            _, body, other, _, _, at, _, normal, distance, push, rub1, along1, rub2, along2 = point
            if body > other:  # the robot and the peg were made first
                body, other, push, rub1, rub2 = other, body, -push, -rub1, -rub2
            if body == self._peg and other != self._table and -distance > overlap:
                overlap = -distance
            if not push:
                continue
            fx = push * normal[0] + rub1 * along1[0] + rub2 * along2[0]
            fy = push * normal[1] + rub1 * along1[1] + rub2 * along2[1]
            fz = push * normal[2] + rub1 * along1[2] + rub2 * along2[2]
            if body == self._robot:
                centre = centre or self.client.getLinkState(body, _HAND_LINK)[0]
                hand.append((at[0] - centre[0], at[1] - centre[1], at[2] - centre[2], fx, fy, fz))
            if other != self._peg:
                total = totals[_PAIRS[body == self._peg][other == self._table]]
                total[:] = total[0] + fx, total[1] + fy, total[2] + fz
        return [math.hypot(*total) / SCALE for total in totals] + [overlap / SCALE]

    def read_wrench(self) -> Array:
        """From the hand's momentum: PyBullet's own sensor misses what the fingers' gear carries."""
        state = self.client.getLinkState(self._robot, _HAND_LINK, 1, 1)
        rotation = np.reshape(pybullet.getMatrixFromQuaternion(state[5]), (3, 3))
        velocities = np.array([np.divide(state[6], SCALE), state[7]])
        linear, angular = (velocities - self._hand_velocities) * RATE / self._steps
        touches = np.array(self._on_hand).reshape(-1, 6) / SCALE
        levers, forces = touches[:, :3], touches[:, 3:] / self._steps
        force = (forces.sum(0) + panda.HAND_MASS * (self._gravity - linear)) @ rotation
        products = levers.T @ forces
        touching = (products - products.T)[[1, 2, 0], [2, 0, 1]]  # the sum of lever × force
        moment = touching @ rotation - _PALM.inertia @ (angular @ rotation)
        self._hand_velocities, self._on_hand, self._steps = velocities, [], 0
        return np.append(force, moment + force @ _PALM_LEVER)

    def _boxes(self, boxes: list[shapes.Box]) -> int:
        shape: int = self.client.createCollisionShapeArray(
            [pybullet.GEOM_BOX] * len(boxes),
            halfExtents=[box.size / 2 * SCALE for box in boxes],
            collisionFramePositions=[box.centre * SCALE for box in boxes],
        )
        return shape

    def _hull(self, corners: Array) -> int:
        vertices = (corners * SCALE).tolist()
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

    def _add_robot(self) -> int:
        client = self.client
        pieces = [_Piece(ln, i, joint=pybullet.JOINT_REVOLUTE) for i, ln in enumerate(panda.LINKS)]
        pieces.append(_Piece(_PALM, _HAND_LINK, self._boxes([shapes.PALM])))
        for side in (1, -1):
            shape, slide = self._boxes(shapes.finger_boxes(side)), pybullet.JOINT_PRISMATIC
            pieces.append(_Piece(_FINGER, _HAND_LINK + 1, shape, slide, (0, side, 0)))
        robot = self._add_chain(pieces, baseMass=0)
        travel = [(0.0, panda.HAND_OPENING / 2 * SCALE)] * 2
        stops = [*zip(panda.LOWEST, panda.HIGHEST, strict=True), *travel]
        for joint, (low, high) in zip(_ARM + _FINGERS, stops, strict=True):
            client.changeDynamics(robot, joint, jointLowerLimit=low, jointUpperLimit=high)
        # The default motors would hold the joints against our torques.
        client.setJointMotorControlArray(robot, _ARM, pybullet.VELOCITY_CONTROL, forces=[0] * 7)
        for link in (_HAND_LINK, *_FINGERS):
            # Without anchors, integration error lets a held peg creep though friction is to spare.
            client.changeDynamics(robot, link, frictionAnchor=1)
            client.setCollisionFilterGroupMask(robot, link, _HAND, _PIN | _PEG_BODY | _FIXED)
        origin = (0, 0, 0)
        gear = client.createConstraint(
            robot, _FINGERS[0], robot, _FINGERS[1], pybullet.JOINT_GEAR, (1, 0, 0), origin, origin
        )
        client.changeConstraint(gear, gearRatio=-1, erp=0.2, maxForce=1000 * SCALE)
        return robot

    def _add_peg(self, part: Part) -> int:
        """The pins are weightless links, so that they alone meet the wedges."""
        pieces = []
        for pin in part.pins:
            middle = np.append(pin.centre, part.pin_length / 2)
            if pin.shape == "round":
                size = {"radius": pin.radius * SCALE, "height": part.pin_length * SCALE}
                shape = self.client.createCollisionShape(pybullet.GEOM_CYLINDER, **size)
            else:
                shape = self._hull(shapes.pin_hull(part, pin, _PADDING) - middle)
            pieces.append(_weightless(middle, shape))
        # Two boxes meet only once they overlap. Hulls see the block coming, one point each, so
        # one in each quarter of the plate keeps a peg that is let go from sinking into it.
        plate, handle = shapes.peg_boxes(part)
        half = plate.size / (4, 4, 2)
        quarter = self._hull(np.array(list(product((-1, 1), repeat=3))) * (half - _PADDING))
        for signs in product((-1, 1), (-1, 1), [0]):
            pieces.append(_weightless(plate.centre + half * signs, quarter))
        peg = self._add_chain(
            pieces,
            baseMass=part.mass_kg,
            baseCollisionShapeIndex=self._boxes([plate, handle]),
            baseInertialFramePosition=self._peg_centre * SCALE,
        )
        for link, group in enumerate([_PEG_BODY, *[_PIN] * len(part.pins), *[_PEG_BODY] * 4], -1):
            self.client.changeDynamics(peg, link, lateralFriction=1.0)
            self.client.setCollisionFilterGroupMask(peg, link, group, _HAND | _FIXED)
        return peg


def _weightless(centre: Array, shape: int) -> _Piece:
    link = panda.Link(Pose.at(*centre), 1e-6, np.zeros(3), 1e-12 * np.eye(3))
    return _Piece(link, 0, shape)
