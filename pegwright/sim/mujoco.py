"""MuJoCo: the fast engine for training, and the second opinion on contact."""

from collections.abc import Sequence

import mujoco
import numpy as np
from mujoco.batch import Batch

from pegwright.cell.arm import Arm
from pegwright.cell.parts import Part
from pegwright.cell.pose import Array, Ids, Pose
from pegwright.sim import engine, shapes
from pegwright.sim.engine import OVERLAP
from pegwright.sim.mujoco_model import RATE, build_model, sensed_pairs, wxyz
from pegwright.sim.setup import Setup


class MujocoEngine:
    rate = RATE

    def __init__(self, arm: Arm, parts: Sequence[Part], cells: int) -> None:
        self._model = model = build_model(arm, parts)
        self._batch = batch = Batch(model, cells, nthread=1)
        self._parts, self.chosen, size = parts, 0, len(arm.joints)
        self._inertias = [shapes.peg_inertia(part) for part in parts]
        self._hole_geoms = self._geoms([f"hole{i}" for i in range(len(parts))])
        self._finger_geoms = self._geoms(["finger1", "finger-1"])
        pairs = sensed_pairs(parts)
        self._sums = [_sums(pairs, f"peg{i}") for i in range(len(parts))]
        qpos, self._ctrl = batch.bind("qpos"), batch.bind("ctrl")
        self._applied, self._sensors = (
            batch.bind("qfrc_applied")[:, :size],
            batch.bind("sensordata"),
        )
        self.joints: Array = qpos[:, :size]
        self._fingers = qpos[:, size : size + 2]
        self._pegs = np.split(qpos[:, size + 2 :], len(parts), axis=1)  # position, quat_wxyz
        self.joint_speeds: Array = batch.bind("qvel")[:, :size]
        self._wrench_sum, self._steps = np.zeros((cells, 6)), 0
        self.contacts: Array = np.zeros((cells, OVERLAP + 1))

    @property
    def hand_width(self) -> Array:
        width: Array = self._fingers.sum(1)
        return width

    @property
    def pegs(self) -> Pose:
        *position, w, x, y, z = np.moveaxis(np.array(self._pegs), -1, 0)
        roll = np.arctan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y))
        pitch = np.arcsin(np.clip(2 * (w * y - z * x), -1, 1))
        yaw = np.arctan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))
        return Pose(np.stack([*position, roll, pitch, yaw], axis=-1))

    def reset(self, ids: Ids, setup: Setup) -> None:
        batch = self._batch
        batch.reset(ids, stage=mujoco.mjtStage.mjSTAGE_NONE)
        batch.expand("opt.gravity")[ids, 2] = -setup.gravity
        friction = batch.expand("geom_friction")
        friction[ids[:, None], self._hole_geoms, 0] = setup.hole_friction[:, None]
        friction[ids[:, None], self._finger_geoms, 0] = setup.finger_friction[:, None]
        self.joints[ids], self._fingers[ids] = setup.joints, setup.hand_width[:, None] / 2
        for i, part in enumerate(self._parts):
            body, masses, peg = self._model.body(f"peg{i}").id, setup.peg_masses[i], setup.pegs[i]
            batch.expand("body_mass")[ids, body] = masses
            batch.expand("body_inertia")[ids, body] = np.outer(masses, self._inertias[i][1])
            self._pegs[i][ids] = np.hstack([peg.position, wxyz(peg)])
            self._place(f"hole{i}", ids, setup.holes[i])
            if part.needs_holder:
                self._place(f"holder{i}", ids, setup.holders[i])

    def drive_fingers(self, speeds: Array) -> None:
        self._ctrl[:] = speeds[:, None]

    def step(self, torques: Array) -> None:
        self._applied[:] = torques
        self._batch.step()
        self._wrench_sum -= self._sensors[:, :6]
        self._steps += 1
        parts = len(self._parts)
        forces = self._sums[self.chosen] @ self._sensors[:, 6:-parts].reshape(len(torques), -1, 3)
        self.contacts[:, :OVERLAP] = np.sqrt(np.einsum("cpk,cpk->cp", forces, forces))
        self.contacts[:, OVERLAP] = -self._sensors[:, self.chosen - parts]

    def read_wrench(self) -> Array:
        wrench = self._wrench_sum / self._steps
        self._wrench_sum[:], self._steps = 0.0, 0
        return wrench

    def place_hole(self, hole: Pose) -> None:
        self._place(f"hole{self.chosen}", slice(None), hole)

    def push_peg(self, force: Array) -> None:
        moment = np.cross((0, 0, -self._inertias[self.chosen][0][2]), force)
        body = self._model.body(f"peg{self.chosen}").id
        self._batch.bind("xfrc_applied")[:, body] = np.hstack([force, moment])

    def close(self) -> None:
        """MuJoCo frees its memory with the batch."""

    def _geoms(self, bodies: list[str]) -> Ids:
        numbers = [self._model.body(name).id for name in bodies]
        return np.flatnonzero(np.isin(self._model.geom_bodyid, numbers))

    def _place(self, body: str, ids: Ids | slice, pose: Pose) -> None:
        mocap = self._model.body(body).mocapid[0]
        self._batch.bind("mocap_pos")[ids, mocap] = pose.position
        self._batch.bind("mocap_quat")[ids, mocap] = wxyz(pose)


def _sums(pairs: list[tuple[str, str]], peg: str) -> Array:
    """The matrix from the pairs' forces to those of `Engine.contacts`, with this peg chosen."""
    columns = {
        (peg, True): engine.PEG_ON_HOLE,
        (peg, False): engine.PEG_ON_TABLE,
        ("hand", True): engine.HAND_ON_HOLE,
        ("hand", False): engine.HAND_ON_TABLE,
    }
    sums = np.zeros((OVERLAP, len(pairs)))
    for index, (first, second) in enumerate(pairs):
        works = first in ("hand", peg)
        if second.startswith("peg"):
            sums[engine.ON_OTHER_PEGS, index] = works != (second == peg)
        elif works:
            sums[columns[first, second.startswith("hole")], index] = 1
    return sums
