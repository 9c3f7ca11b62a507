"""Reads arm files: a URDF and a few lines of YAML."""

from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field

from pegwright.cell import limits
from pegwright.cell.arm import Arm, Joint
from pegwright.cell.dynamics import arm_model, evaluate, joints_for, tool_kinematics
from pegwright.cell.panda import PANDA
from pegwright.cell.pose import Array, Mask, Pose
from pegwright.cell.spec import Spec
from pegwright.errors import InputError, is_file, quoted
from pegwright.sim.arm_meshes import find_file
from pegwright.sim.urdf import Segment, Urdf
from pegwright.yaml_settings import Kind, Places, read_settings, validated

_KIND = Kind(
    "an arm",
    Path(__file__).with_name("arms"),
    "urdf: FILE",
    ("urdf", "flange"),
    built_in=(PANDA.name,),
)
_STOP_MARGIN = 0.1  # rad
_WEIGHT_SHARE = 0.8  # of a joint's torque, at home
_LEAST_SINGULAR_VALUE = 0.05  # of the Jacobian; below it, the joints race for a small motion


def _three_or_six(numbers: tuple[float, ...]) -> tuple[float, ...]:
    if len(numbers) not in (3, 6):
        raise ValueError("write x, y and z, and if needed roll, pitch and yaw")
    return numbers


_Number = Annotated[float, Field(ge=-1000, le=1000)]
_Place = Annotated[tuple[_Number, ...], AfterValidator(_three_or_six)]


class ArmFile(Spec):
    urdf: str
    posture: tuple[_Number, ...]  # rough joint angles, with the hand ahead and pointing down
    base: _Place = (0, 0, 0)  # in the cell's frame
    flange: str | None = None  # the link that carries the hand; by default the last
    hand: _Place = (0, 0, 0)  # in that link's frame
    rotor_inertia: Annotated[float, Field(ge=0, le=10)] = 0.1


def load_arm(name: str, folder: Path = Path(), where: str = "") -> Arm:
    """The arm with this shipped name, or this path from `folder`."""
    if str(name).lower() == PANDA.name:
        return PANDA
    path, values, places = read_settings(_KIND, name, folder, where)
    file = validated(ArmFile, values, places, _KIND)
    urdf_path = find_file(file.urdf, path.parent)
    if not is_file(urdf_path):
        raise InputError(f"{places['urdf',]}: there is no file {urdf_path}.")
    arm = _from_urdf(file, urdf_path, places)
    return _with_reach(_at_home(arm, places["posture",]))


def _from_urdf(file: ArmFile, path: Path, places: Places) -> Arm:
    urdf = Urdf(path)
    (base, *segments), flange = urdf.chain(file.flange, Pose.at(*file.base))
    if len(segments) not in (6, 7):
        raise InputError(
            f"{places['urdf',]}: {path.name} has {len(segments)} joints up to its flange, and an "
            "arm needs 6 or 7. If some are a gripper's, give the link before them as `flange`."
        )
    if len(file.posture) != len(segments):
        raise InputError(
            f"{places['posture',]}: posture has {len(file.posture)} angles for the joints "
            f"{', '.join(segment.name for segment in segments)}. Give one for each."
        )
    joints = [_joint(s, a, file, path) for s, a in zip(segments, file.posture, strict=True)]
    return Arm(
        name=urdf.name,
        joints=tuple(joints),
        hand=tuple((flange @ Pose.at(*file.hand)).vector),
        rotor_inertia=file.rotor_inertia,
        shoulder=(0, 0, 0),
        wrist_height=0,
        reach=(0, 0),
        base_visuals=tuple(base.visuals),
    )


def _joint(segment: Segment, angle: float, file: ArmFile, path: Path) -> Joint:
    if not segment.bodies:
        raise InputError(f"{path}: the link after {quoted(segment.name)} needs an <inertial>.")
    mass, centre, inertia = segment.inertial()
    if np.linalg.eigvalsh(inertia + np.diag([0, 0, file.rotor_inertia])).min() <= 0:
        raise InputError(
            f"{path}: the inertia of the link after {quoted(segment.name)} is impossible. "
            "Its three principal moments must be above 0."
        )
    moments = inertia[[0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]]
    facts = {"origin": segment.origin.vector, "centre": centre, "moments": moments}
    return Joint.model_validate(
        {name: tuple(values) for name, values in facts.items()}
        | segment.limits
        | {"mass": mass, "home": angle, "visuals": segment.visuals}
    )


def _solve(arm: Arm, tools: Pose) -> tuple[Array, Mask]:
    """Joints for these tool poses, and whether the arm works well there."""
    model = arm_model(arm)
    joints = joints_for(model, tools, rounds=25)
    reached, jacobians = tool_kinematics(model, joints)
    free = np.minimum(joints - arm.each("lowest"), arm.each("highest") - joints).min(1)
    agile = np.linalg.svd(jacobians, compute_uv=False)[:, -1] > _LEAST_SINGULAR_VALUE
    return joints, (np.abs(reached - tools).max(1) < 1e-4) & (free > _STOP_MARGIN) & agile


def _at_home(arm: Arm, where: str) -> Arm:
    """Every arm starts with its tool in the same place. The posture says which way it bends."""
    (home,), (works,) = _solve(arm, limits.HOME_TOOL[None])
    model = arm_model(arm)
    if not works:
        x, y, z, *angles = tool_kinematics(model, arm.home[None])[0].vector[0]
        raise InputError(
            f"{where}: from this posture the arm cannot bring the tool to its start, at "
            f"{limits.HOME_TOOL.position.round(2).tolist()} and pointing down. "
            f"The posture has it at [{x:.2f}, {y:.2f}, {z:.2f}], "
            f"with roll, pitch and yaw {np.round(angles, 2).tolist()}. "
            "Change `posture` (in radians), `hand` or `base`."
        )
    evaluate(model, home, 0 * home)
    if (np.abs(model.bias) > _WEIGHT_SHARE * arm.each("max_torque")).any():
        raise InputError(
            f"{where}: the arm is too weak to carry itself and the hand, which takes "
            f"{np.abs(model.bias).round(1).tolist()} Nm. Check the URDF's efforts and masses."
        )
    joints = (
        j.model_copy(update={"home": a}) for j, a in zip(arm.joints, home.tolist(), strict=True)
    )
    shoulder = *model.origins[1, :2].tolist(), float(model.origins[2, 2])
    wrist_height = float(model.origins[-3, 2] - model.origins[-1, 2])
    changes = {"joints": tuple(joints), "shoulder": shoulder, "wrist_height": wrist_height}
    return arm.model_copy(update=changes)


def _with_reach(arm: Arm) -> Arm:
    """The widest shell about the shoulder in which every trial pose of the workspace works."""
    low, high = limits.LOWEST, limits.HIGHEST
    grid = np.meshgrid(*(np.linspace(low[k], high[k], n) for k, n in enumerate((20, 5, 5))))
    tools = Pose.at(*(axis.ravel() for axis in grid))
    stretch, works = arm.stretch(tools), _solve(arm, tools)[1]
    bad, at_home = stretch[~works], arm.stretch(limits.HOME_TOOL)
    inner, outer = bad[bad < at_home].max(initial=0), bad[bad > at_home].min(initial=np.inf)
    good = np.append(stretch[(stretch > inner) & (stretch < outer)], at_home)
    return arm.model_copy(update={"reach": (float(good.min()), float(good.max()))})
