"""PyBullet: the engine of the demos and of every reported figure."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from pegwright.cell import panda
from pegwright.cell.arm import Arm
from pegwright.cell.parts import Part
from pegwright.cell.pose import Array, Ids, Pose, cross_matrix
from pegwright.sim.bullet_bodies import PALM, SCALE, Bodies, PartBodies
from pegwright.sim.bullet_client import Client, pybullet
from pegwright.sim.engine import (
    HAND_ON_HOLE,
    HAND_ON_TABLE,
    ON_OTHER_PEGS,
    OVERLAP,
    PEG_ON_HOLE,
    PEG_ON_TABLE,
)
from pegwright.sim.setup import Setup

RATE = 480
_PAIRS = (HAND_ON_HOLE, HAND_ON_TABLE), (PEG_ON_HOLE, PEG_ON_TABLE)

_PALM_LEVER = cross_matrix(PALM.centre)


class BulletEngine:
    """One PyBullet world for each cell."""

    rate = RATE

    def __init__(self, arm: Arm, parts: Sequence[Part], cells: int) -> None:
        self.chosen = 0
        self._worlds = [_World(arm, parts) for _ in range(cells)]
        self.joints: Array = np.zeros((cells, len(arm.joints)))
        self.joint_speeds: Array = np.zeros((cells, len(arm.joints)))
        self.contacts: Array = np.zeros((cells, OVERLAP + 1))

    @property
    def hand_width(self) -> Array:
        return np.array([world.hand_width() for world in self._worlds])

    @property
    def pegs(self) -> Pose:
        return Pose(np.stack([world.peg_poses() for world in self._worlds], axis=1))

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
            self.contacts[cell] = world.contacts(self.chosen)

    def read_wrench(self) -> Array:
        return np.array([world.read_wrench() for world in self._worlds])

    def peg_touches(self, cell: int) -> Array:
        """A row for each loaded contact with the hole: place, normal on the peg, normal force."""
        return self._worlds[cell].peg_touches(self.chosen)

    def place_hole(self, hole: Pose) -> None:
        for cell, world in enumerate(self._worlds):
            world.place_hole(self.chosen, hole[cell])

    def push_peg(self, force: Array) -> None:
        for world, push in zip(self._worlds, force, strict=True):
            world.push = (self.chosen, push * SCALE) if push.any() else None

    def close(self) -> None:
        for world in self._worlds:
            world.client.close()


class _World(Bodies):
    def __init__(self, arm: Arm, parts: Sequence[Part]) -> None:
        client = Client()
        self.push: tuple[int, Array] | None = None  # which peg, and the force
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
        super().__init__(client, arm, parts)

    def reset(self, setup: Setup, row: int) -> None:
        client = self.client
        self._gravity = np.array([0, 0, -setup.gravity[row]])
        client.setGravity(*self._gravity * SCALE)
        self._hand_velocities, self._steps = np.zeros((2, 3)), 0
        self._on_hand: list[tuple[float, ...]] = []  # lever and force of each touch
        fingers = [setup.hand_width[row] / 2 * SCALE] * 2
        for joint, value in zip(
            self._joints + self._fingers, [*setup.joints[row], *fingers], strict=True
        ):
            client.resetJointState(self._robot, joint, value, 0.0)
        # PyBullet multiplies two bodies' friction, so the peg's is 1.
        for link in (self._hand, *self._fingers):
            client.changeDynamics(self._robot, link, lateralFriction=setup.finger_friction[row])
        for index, part in enumerate(self._parts):
            for body in part.hole:
                client.changeDynamics(body, -1, lateralFriction=setup.hole_friction[row])
            peg, mass = setup.pegs[index, row], setup.peg_masses[index, row]
            moments = part.moments * mass * SCALE**2
            client.changeDynamics(part.peg, -1, mass=mass, localInertiaDiagonal=moments.tolist())
            centre = peg.apply(part.centre) * SCALE
            client.resetBasePositionAndOrientation(part.peg, centre, peg.quat_xyzw)
            self.place_hole(index, setup.holes[index, row])
            self._place(part.holder, setup.holders[index, row])
        self.push = None

    def place_hole(self, part: int, hole: Pose) -> None:
        self._place(self._parts[part].hole, hole)

    def _place(self, bodies: list[int], pose: Pose) -> None:
        position, quat = pose.position * SCALE, pose.quat_xyzw
        for body in bodies:
            self.client.resetBasePositionAndOrientation(body, position, quat)

    def drive_fingers(self, speed: float) -> None:
        self.client.setJointMotorControlArray(
            self._robot,
            self._fingers,
            pybullet.VELOCITY_CONTROL,
            targetVelocities=[speed * SCALE] * 2,
            forces=[panda.GRIP_FORCE * SCALE] * 2,
        )

    def step(self, torques: list[float]) -> Any:
        client = self.client
        client.setJointMotorControlArray(
            self._robot, self._joints, pybullet.TORQUE_CONTROL, forces=torques
        )
        if self.push is not None:
            part, force = self._parts[self.push[0]], self.push[1]
            centre, _ = client.getBasePositionAndOrientation(part.peg)
            foot = np.subtract(centre, (0, 0, part.centre[2] * SCALE))
            client.applyExternalForce(part.peg, -1, force, foot, pybullet.WORLD_FRAME)
        client.stepSimulation()
        self._steps += 1
        return client.getJointStates(self._robot, self._joints)

    def hand_width(self) -> float:
        states = self.client.getJointStates(self._robot, self._fingers)
        return float(states[0][0] + states[1][0]) / SCALE

    def peg_poses(self) -> Array:
        return np.array([self._peg_pose(part) for part in self._parts])

    def _peg_pose(self, part: PartBodies) -> Array:
        centre, quat = self.client.getBasePositionAndOrientation(part.peg)
        rotation = np.reshape(pybullet.getMatrixFromQuaternion(quat), (3, 3))
        origin = np.divide(centre, SCALE) - rotation @ part.centre
        return Pose.from_matrix(origin, rotation).vector

    def contacts(self, chosen: int) -> list[float]:
        """A row of `Engine.contacts`. Also adds what touches the hand to the wrench's sums."""
        totals = [[0.0, 0.0, 0.0] for _ in range(OVERLAP)]
        overlap, hand, centre = 0.0, self._on_hand, None
        robot, peg, last_peg = self._robot, self._parts[chosen].peg, self._parts[-1].peg
        for point in self.client.getContactPoints():
            _, body, other, _, _, at, _, normal, distance, push, rub1, along1, rub2, along2 = point
            if body > other:
                body, other, push, rub1, rub2 = other, body, -push, -rub1, -rub2
            if (
                body == peg
                and -distance > overlap
                and other > last_peg
                and other not in self._tables
            ):
                overlap = -distance
            if not push:
                continue
            fx = push * normal[0] + rub1 * along1[0] + rub2 * along2[0]
            fy = push * normal[1] + rub1 * along1[1] + rub2 * along2[1]
            fz = push * normal[2] + rub1 * along1[2] + rub2 * along2[2]
            if body == robot:
                centre = centre or self.client.getLinkState(body, self._hand)[0]
                hand.append((at[0] - centre[0], at[1] - centre[1], at[2] - centre[2], fx, fy, fz))
            works = body in (robot, peg)
            if works and other > last_peg:
                total = totals[_PAIRS[body == peg][other in self._tables]]
            elif works != (other == peg):
                total = totals[ON_OTHER_PEGS]
            else:
                continue
            total[:] = total[0] + fx, total[1] + fy, total[2] + fz
        return [math.hypot(*total) / SCALE for total in totals] + [overlap / SCALE]

    def peg_touches(self, chosen: int) -> Array:
        part = self._parts[chosen]
        points = self.client.getContactPoints(bodyA=part.peg)
        rows = [(*p[5], *p[7], p[9]) for p in points if p[9] > 0 and p[2] in part.hole]
        touches: Array = np.reshape(rows, (-1, 7)) / np.repeat([SCALE, 1, SCALE], [3, 3, 1])
        return touches

    def read_wrench(self) -> Array:
        """From the hand's momentum: PyBullet's own sensor misses what the fingers' gear carries."""
        state = self.client.getLinkState(self._robot, self._hand, 1, 1)
        rotation = np.reshape(pybullet.getMatrixFromQuaternion(state[5]), (3, 3))
        velocities = np.array([np.divide(state[6], SCALE), state[7]])
        linear, angular = (velocities - self._hand_velocities) * RATE / self._steps
        touches = np.array(self._on_hand).reshape(-1, 6) / SCALE
        levers, forces = touches[:, :3], touches[:, 3:] / self._steps
        force = (forces.sum(0) + panda.HAND_MASS * (self._gravity - linear)) @ rotation
        products = levers.T @ forces
        touching = (products - products.T)[[1, 2, 0], [2, 0, 1]]  # the sum of lever × force
        moment = touching @ rotation - PALM.inertia @ (angular @ rotation)
        self._hand_velocities, self._on_hand, self._steps = velocities, [], 0
        return np.append(force, moment + force @ _PALM_LEVER)
