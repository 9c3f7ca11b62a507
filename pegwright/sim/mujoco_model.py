"""Builds the cell as a MuJoCo model."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import Any

import mujoco
import numpy as np

from pegwright.cell import panda
from pegwright.cell.arm import Arm, Link
from pegwright.cell.parts import Part
from pegwright.cell.pose import Array, Pose
from pegwright.sim import shapes
from pegwright.sim.bores import hole_wedges

RATE = 240
_PIN, _PEG_BODY, _HAND = 1, 2, 4  # collision groups
_FINGER_DRIVE_MASS = 5.0  # kg: the spindle, as each finger feels it
_LIKE_THE_TABLE = {
    "conaffinity": _PIN | _PEG_BODY | _HAND,
    "priority": 1,
    "friction": (shapes.TABLE_FRICTION, 0, 0),
}


def sensed_pairs(parts: Sequence[Part]) -> list[tuple[str, str]]:
    """The bodies whose net contact forces follow the wrench in the sensors' data."""
    numbers = range(len(parts))
    pegs, holes = [f"peg{i}" for i in numbers], [f"hole{i}" for i in numbers]
    holders = [f"holder{i}" for i in numbers if parts[i].needs_holder]
    on_fixed = product([*pegs, "hand"], [*holes, "table", *holders])
    return [*on_fixed, *(combinations(["hand", *pegs], 2) if len(parts) > 1 else ())]


def wxyz(pose: Pose) -> Array:
    return np.roll(pose.quat_xyzw, 1, axis=-1)


def _add_box(body: Any, box: shapes.Box, **settings: Any) -> None:
    body.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, pos=box.centre, size=box.size / 2, **settings)


def _add_hull(spec: Any, body: Any, corners: Array, **settings: Any) -> None:
    mesh = spec.add_mesh(name=f"hull{len(spec.meshes)}", uservert=corners.ravel())
    body.add_geom(type=mujoco.mjtGeom.mjGEOM_MESH, meshname=mesh.name, **settings)


def _add_link(parent: Any, name: str, link: Link) -> Any:
    body = parent.add_body(name=name, pos=link.origin.position, quat=wxyz(link.origin))
    body.explicitinertial, body.mass, body.ipos = True, link.mass, link.centre
    body.inertia = np.full(3, 1e-3)  # see _set_inertia
    return body


def _set_inertia(model: Any, name: str, link: Link) -> None:
    """After compiling, since with its rotor a link's moments break the triangle inequality."""
    body, (moments, axes) = model.body(name), link.principal_axes
    body.inertia, body.iquat = moments, wxyz(axes)
    model.body_sameframe[body.id] = model.body_simple[body.id] = 0


def _add_robot(spec: Any, arm: Arm) -> dict[str, Link]:
    links = {f"link{i}": link for i, link in enumerate(arm.links)}
    body = spec.worldbody
    for (name, link), joint in zip(links.items(), arm.joints, strict=True):
        body = _add_link(body, name, link)
        body.add_joint(range=(joint.lowest, joint.highest))
    hand = _add_link(body, "hand", replace(panda.HAND, origin=Pose.at(*arm.hand)))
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


def _add_part(spec: Any, part: Part, number: int) -> None:
    peg = spec.worldbody.add_body(name=f"peg{number}", explicitinertial=True, mass=part.mass_kg)
    centre, moments = shapes.peg_inertia(part)
    peg.ipos, peg.inertia = centre, moments * part.mass_kg
    peg.add_freejoint()
    for box in shapes.peg_boxes(part):
        _add_box(peg, box, contype=_PEG_BODY, conaffinity=_PIN | _PEG_BODY)
    for pin in part.pins:
        if pin.shape == "round":
            peg.add_geom(
                type=mujoco.mjtGeom.mjGEOM_CYLINDER,
                pos=(*pin.centre, part.pin_length / 2),
                size=(pin.radius, part.pin_length / 2, 0),
                contype=_PIN,
            )
        else:
            for hull in shapes.pin_hulls(part, pin):
                _add_hull(spec, peg, hull, contype=_PIN)

    hole = spec.worldbody.add_body(name=f"hole{number}", mocap=True)
    _add_box(hole, shapes.block_box(part), conaffinity=_PEG_BODY | _HAND, priority=1)
    for wedge in hole_wedges(part):
        _add_hull(spec, hole, wedge, conaffinity=_PIN, priority=1)
    if rails := shapes.holder_boxes(part):
        holder = spec.worldbody.add_body(name=f"holder{number}", mocap=True)
        for rail in rails:
            _add_box(holder, rail, **_LIKE_THE_TABLE)


def _add_sensors(spec: Any, parts: Sequence[Part]) -> None:
    kinds, objects = mujoco.mjtSensor, mujoco.mjtObj
    for kind in (kinds.mjSENS_FORCE, kinds.mjSENS_TORQUE):
        spec.add_sensor(type=kind, objtype=objects.mjOBJ_SITE, objname="flange")
    net_force = (1 << mujoco.mjtConDataField.mjCONDATA_FORCE.value, 3, 1)  # data, reduction, slots
    least_distance = (1 << mujoco.mjtConDataField.mjCONDATA_DIST.value, 1, 1)
    readings = [(pair, net_force) for pair in sensed_pairs(parts)]
    readings += [((f"peg{i}", f"hole{i}"), least_distance) for i in range(len(parts))]
    for (first, second), reading in readings:
        spec.add_sensor(
            type=kinds.mjSENS_CONTACT,
            objtype=objects.mjOBJ_XBODY,
            objname=first,
            reftype=objects.mjOBJ_XBODY,
            refname=second,
            intprm=reading,
        )


def build_model(arm: Arm, parts: Sequence[Part]) -> Any:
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
    links = _add_robot(spec, arm)
    for number, part in enumerate(parts):
        _add_part(spec, part, number)
    table = spec.worldbody.add_body(name="table")
    table.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=(1, 1, 1), **_LIKE_THE_TABLE)
    _add_sensors(spec, parts)
    model = spec.compile()
    for name, link in links.items():
        _set_inertia(model, name, link)
    mujoco.mj_setConst(model, mujoco.MjData(model))
    return model
