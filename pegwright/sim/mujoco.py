"""MuJoCo: the fast engine for training, and the second opinion on contact."""

from typing import Any

import mujoco
import numpy as np
from mujoco.batch import Batch

from pegwright.cell import panda
from pegwright.cell.parts import Part
from pegwright.cell.pose import Array, Ids, Pose
from pegwright.sim import shapes
from pegwright.sim.engine import OVERLAP
from pegwright.sim.setup import Setup

RATE = 240
_PIN, _PEG_BODY, _HAND = 1, 2, 4  # collision groups
_FINGER_DRIVE_MASS = 5.0  # kg: the spindle, as each finger feels it
_CONTACT_PAIRS = (("peg", "hole"), ("peg", "table"), ("hand", "hole"), ("hand", "table"))
_FINGERS, _PEG_POSITION, _PEG_QUAT = slice(7, 9), slice(9, 12), slice(12, 16)


class MujocoEngine:
    rate = RATE

    def __init__(self, part: Part, cells: int) -> None:
        model = build_model(part)
        self._batch = batch = Batch(model, cells, nthread=1)
        self._peg_id = model.body("peg").id
        self._peg_centre, self._peg_moments = shapes.peg_inertia(part)
        self._hole_geoms = np.flatnonzero(model.geom_bodyid == model.body("hole").id)
        fingers = [model.body(f"finger{side}").id for side in (1, -1)]
        self._finger_geoms = np.flatnonzero(np.isin(model.geom_bodyid, fingers))
        self._qpos, self._ctrl = batch.bind("qpos"), batch.bind("ctrl")
        self._applied, self._sensors = batch.bind("qfrc_applied"), batch.bind("sensordata")
        self.joints: Array = self._qpos[:, :7]
        self.joint_speeds: Array = batch.bind("qvel")[:, :7]
        self._wrench_sum, self._steps = np.zeros((cells, 6)), 0
        self.contacts: Array = np.zeros((cells, 5))

    @property
    def hand_width(self) -> Array:
        width: Array = self._qpos[:, _FINGERS].sum(1)
        return width

    @property
    def peg(self) -> Pose:
        w, x, y, z = self._qpos[:, _PEG_QUAT].T
        roll = np.arctan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y))
        pitch = np.arcsin(np.clip(2 * (w * y - z * x), -1, 1))
        yaw = np.arctan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))
        return Pose(np.column_stack([self._qpos[:, _PEG_POSITION], roll, pitch, yaw]))

    def reset(self, ids: Ids, setup: Setup) -> None:
        batch = self._batch
        batch.reset(ids, stage=mujoco.mjtStage.mjSTAGE_NONE)
        batch.expand("body_mass")[ids, self._peg_id] = setup.peg_mass
        batch.expand("body_inertia")[ids, self._peg_id] = np.outer(
            setup.peg_mass, self._peg_moments
        )
        batch.expand("opt.gravity")[ids, 2] = -setup.gravity
        friction = batch.expand("geom_friction")
        friction[ids[:, None], self._hole_geoms, 0] = setup.hole_friction[:, None]
        friction[ids[:, None], self._finger_geoms, 0] = setup.finger_friction[:, None]
        self._qpos[ids, :7] = setup.joints
        self._qpos[ids, _FINGERS] = setup.hand_width[:, None] / 2
        self._qpos[ids, _PEG_POSITION] = setup.peg.position
        self._qpos[ids, _PEG_QUAT] = _wxyz(setup.peg)
        batch.bind("mocap_pos")[ids, 0] = setup.hole.position
        batch.bind("mocap_quat")[ids, 0] = _wxyz(setup.hole)

    def drive_fingers(self, speeds: Array) -> None:
        self._ctrl[:] = speeds[:, None]

    def step(self, torques: Array) -> None:
        self._applied[:, :7] = torques
        self._batch.step()
        self._wrench_sum -= self._sensors[:, :6]
        self._steps += 1
        forces = self._sensors[:, 6:-1].reshape(-1, OVERLAP, 3)
        self.contacts[:, :OVERLAP] = np.sqrt(np.einsum("cpk,cpk->cp", forces, forces))
        self.contacts[:, OVERLAP] = -self._sensors[:, -1]

    def read_wrench(self) -> Array:
        wrench = self._wrench_sum / self._steps
        self._wrench_sum[:], self._steps = 0.0, 0
        return wrench

    def place_hole(self, hole: Pose) -> None:
        self._batch.bind("mocap_pos")[:, 0] = hole.position

    def push_peg(self, force: Array) -> None:
        moment = np.cross((0, 0, -self._peg_centre[2]), force)
        self._batch.bind("xfrc_applied")[:, self._peg_id] = np.hstack([force, moment])

    def close(self) -> None:
        """MuJoCo frees its memory with the batch."""


def _wxyz(pose: Pose) -> Array:
    return np.roll(pose.quat_xyzw, 1, axis=-1)


def _add_box(body: Any, box: shapes.Box, **settings: Any) -> None:
    body.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, pos=box.centre, size=box.size / 2, **settings)


def _add_hull(spec: Any, body: Any, corners: Array, **settings: Any) -> None:
    mesh = spec.add_mesh(name=f"hull{len(spec.meshes)}", uservert=corners.ravel())
    body.add_geom(type=mujoco.mjtGeom.mjGEOM_MESH, meshname=mesh.name, **settings)


def _add_link(parent: Any, name: str, link: panda.Link) -> Any:
    body = parent.add_body(name=name, pos=link.origin.position, quat=_wxyz(link.origin))
    body.explicitinertial, body.mass, body.ipos = True, link.mass, link.centre
    body.inertia = np.full(3, 1e-3)  # see _set_inertia
    return body


def _set_inertia(model: Any, name: str, link: panda.Link) -> None:
    """After compiling, since with its rotor a link's moments break the triangle inequality."""
    body, (moments, axes) = model.body(name), link.principal_axes
    body.inertia, body.iquat = moments, _wxyz(axes)
    model.body_sameframe[body.id] = model.body_simple[body.id] = 0


def _add_robot(spec: Any) -> dict[str, panda.Link]:
    links = {f"link{i}": link for i, link in enumerate(panda.LINKS)}
    body = spec.worldbody
    for (name, link), low, high in zip(links.items(), panda.LOWEST, panda.HIGHEST, strict=True):
        body = _add_link(body, name, link)
        body.add_joint(range=(low, high))
    hand = _add_link(body, "hand", panda.HAND)
    hand.add_site(name="flange")
    links["hand"] = panda.HAND
    # The geom of higher priority sets a contact's friction.
    touch = {"contype": _HAND, "conaffinity": _PIN | _PEG_BODY, "priority": 2}
    _add_box(hand, shapes.PALM, **touch)
    for side in (1, -1):
        name = f"finger{side}"
        finger, links[name] = _add_link(hand, name, panda.FINGER), panda.FINGER
        finger.add_joint(
            name=name,
            type=mujoco.mjtJoint.mjJNT_SLIDE,
            axis=(0, side, 0),
            range=(0, panda.HAND_OPENING / 2),
            armature=_FINGER_DRIVE_MASS,
        )
        for box in shapes.finger_boxes(side):
            _add_box(finger, box, **touch)
        drive = spec.add_actuator(target=name, trntype=mujoco.mjtTrn.mjTRN_JOINT)
        drive.set_to_velocity(panda.GRIP_FORCE / panda.FINGER_SPEED)
        drive.forcerange = (-panda.GRIP_FORCE, panda.GRIP_FORCE)
    gear = spec.add_equality(type=mujoco.mjtEq.mjEQ_JOINT, name1="finger1", name2="finger-1")
    gear.solref, gear.solimp = spec.default.geom.solref, spec.default.geom.solimp
    return links


def _add_parts(spec: Any, part: Part) -> None:
    peg = spec.worldbody.add_body(name="peg", explicitinertial=True, mass=part.mass_kg)
    centre, moments = shapes.peg_inertia(part)
    peg.ipos, peg.inertia = centre, moments * part.mass_kg
    peg.add_freejoint()
    for box in shapes.peg_boxes(part):
        _add_box(peg, box, contype=_PEG_BODY)
    for pin in part.pins:
        if pin.shape == "round":
            peg.add_geom(
                type=mujoco.mjtGeom.mjGEOM_CYLINDER,
                pos=(*pin.centre, part.pin_length / 2),
                size=(pin.radius, part.pin_length / 2, 0),
                contype=_PIN,
            )
        else:
            _add_hull(spec, peg, shapes.pin_hull(part, pin), contype=_PIN)

    hole = spec.worldbody.add_body(name="hole", mocap=True)
    _add_box(hole, shapes.block_box(part), conaffinity=_PEG_BODY | _HAND, priority=1)
    for wedge in shapes.hole_wedges(part):
        _add_hull(spec, hole, wedge, conaffinity=_PIN, priority=1)
    spec.worldbody.add_body(name="table").add_geom(
        type=mujoco.mjtGeom.mjGEOM_PLANE,
        size=(1, 1, 1),
        conaffinity=_PIN | _PEG_BODY | _HAND,
        priority=1,
        friction=(shapes.TABLE_FRICTION, 0, 0),
    )


def _add_sensors(spec: Any) -> None:
    kinds, objects = mujoco.mjtSensor, mujoco.mjtObj
    for kind in (kinds.mjSENS_FORCE, kinds.mjSENS_TORQUE):
        spec.add_sensor(type=kind, objtype=objects.mjOBJ_SITE, objname="flange")
    net_force = (1 << mujoco.mjtConDataField.mjCONDATA_FORCE.value, 3, 1)  # data, reduction, slots
    least_distance = (1 << mujoco.mjtConDataField.mjCONDATA_DIST.value, 1, 1)
    readings = [(pair, net_force) for pair in _CONTACT_PAIRS] + [(("peg", "hole"), least_distance)]
    for (first, second), reading in readings:
        spec.add_sensor(
            type=kinds.mjSENS_CONTACT,
            objtype=objects.mjOBJ_XBODY,
            objname=first,
            reftype=objects.mjOBJ_XBODY,
            refname=second,
            intprm=reading,
        )


def build_model(part: Part) -> Any:
    spec = mujoco.MjSpec()
    spec.compiler.degree = False
    spec.option.timestep = 1 / RATE
    spec.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    spec.option.impratio = 20  # friction that does not creep
    spec.option.tolerance, spec.option.iterations = 1e-6, 20
    spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_MULTICCD
    spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_ISLAND
    geom = spec.default.geom
    geom.contype = geom.conaffinity = 0
    # As hard as the time step allows: 30 N sinks a pin by hundredths of a millimetre.
    geom.solref, geom.solimp = (2 / RATE, 1), (0.995, 0.999, 0.0001, 0.5, 2)
    links = _add_robot(spec)
    _add_parts(spec, part)
    _add_sensors(spec)
    model = spec.compile()
    for name, link in links.items():
        _set_inertia(model, name, link)
    mujoco.mj_setConst(model, mujoco.MjData(model))
    return model
