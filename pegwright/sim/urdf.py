"""Reads the chain of revolute joints in a URDF file."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring

import numpy as np

from pegwright.cell.arm import Link, Visual
from pegwright.cell.pose import Array, Pose, wrap
from pegwright.errors import InputError, is_file, listed, quoted
from pegwright.input_files import read_file
from pegwright.sim.arm_meshes import portable_name

MAX_BYTES = 5_000_000
MAX_JOINTS = 500
_MESH_FORMATS = (".obj", ".stl", ".dae")
_ENDLESS = 2 * np.pi  # the stops that a continuous joint is given


@dataclass
class Segment:
    """A joint, reframed to turn about z, and all that is fixed to it."""

    name: str
    origin: Pose
    limits: dict[str, float] = field(default_factory=dict)
    bodies: list[Link] = field(default_factory=list)  # each placed in the segment's frame
    visuals: list[Visual] = field(default_factory=list)

    def inertial(self) -> tuple[float, Array, Array]:
        """The mass, its centre, and the inertia about that."""
        masses = np.array([body.mass for body in self.bodies])
        centres = np.array([body.origin.position for body in self.bodies])
        centre, inertia = masses @ centres / masses.sum(), np.zeros((3, 3))
        for body, lever in zip(self.bodies, centres - centre, strict=True):
            inertia += body.origin.rotation @ body.inertia @ body.origin.rotation.T
            inertia += body.mass * (lever @ lever * np.eye(3) - np.outer(lever, lever))
        return float(masses.sum()), centre, inertia


class Urdf:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            robot = fromstring(read_file(path, MAX_BYTES))
        except ParseError as error:
            raise InputError(f"{path}:{error.position[0]}: not valid XML: {error}.") from None
        except (LookupError, ValueError) as error:
            raise self._mistake(f"{error}. Save it as UTF-8") from None
        if any("xacro" in element.tag for element in robot.iter()):
            raise self._mistake("this is a xacro file. Run xacro on it, and give the result")
        self._links = {link.get("name"): link for link in robot.findall("link")}
        joints = robot.findall("joint")
        if not joints:
            raise self._mistake("it has no joints, so it is not an arm's URDF")
        if len(joints) > MAX_JOINTS:
            raise self._mistake(f"a URDF may have up to {MAX_JOINTS} joints")
        self._joint_to: dict[str, Element] = {}
        for joint in joints:
            link = self._end(joint, "child")
            if self._joint_to.setdefault(link, joint) is not joint:
                raise self._mistake(f"two joints lead to the link {quoted(link)}. Keep one")
        self.name = robot.get("name", path.stem)

    def chain(self, flange: str | None, base: Pose) -> tuple[list[Segment], Pose]:
        """The base's segment and the joints', and the flange in the last one's frame."""
        joints = list(self._joints_above(self._flange(flange)))[::-1]
        segments, placed = [Segment("base", Pose.at())], base
        self._attach(segments[0], self._end(joints[0], "parent"), placed)
        for joint in joints:
            name, kind = joint.get("name", ""), joint.get("type")
            placed = placed @ self._origin(joint, name)
            if kind in ("revolute", "continuous"):
                x, y, z = self._numbers(joint.find("axis"), "xyz", name, "1 0 0")
                if not (x or y or z):
                    raise self._mistake(f"the axis of {quoted(name)} has no direction")
                to_axis = Pose.at(pitch=np.arctan2(np.hypot(x, y), z), yaw=np.arctan2(y, x))
                segments.append(Segment(name, placed @ to_axis, self._limits(joint, name)))
                placed = to_axis.inverse()
            elif kind != "fixed":
                raise self._mistake(
                    f"joint {quoted(name)} is {kind}, and an arm's joints must be revolute. "
                    "If it belongs to a gripper, give the link before it as `flange`"
                )
            self._attach(segments[-1], self._end(joint, "child"), placed)
        return segments, placed

    def _flange(self, given: str | None) -> str:
        if given is not None and given not in self._joint_to:
            links = listed(self._joint_to)
            raise self._mistake(f"no joint leads to a link {quoted(given)}. Links: {links}")
        if given is not None:
            return given
        parents = {self._end(joint, "parent") for joint in self._joint_to.values()}
        tips = [
            link
            for link in self._joint_to.keys() - parents
            if any(joint.get("type") != "fixed" for joint in self._joints_above(link))
        ]
        if len(tips) != 1:
            ends = listed(sorted(tips)) or "none"
            raise self._mistake(f"its ends are {ends}. Name the hand's link as `flange`")
        return tips[0]

    def _joints_above(self, link: str) -> Iterator[Element]:
        for _ in range(len(self._joint_to) + 1):
            if link not in self._joint_to:
                return
            yield self._joint_to[link]
            link = self._end(self._joint_to[link], "parent")
        raise self._mistake(f"its joints form a loop through {quoted(link)}")

    def _attach(self, segment: Segment, name: str, placed: Pose) -> None:
        if name not in self._links:
            raise self._mistake(f"a joint names the link {quoted(name)}, which it does not have")
        link = self._links[name]
        for inertial in link.findall("inertial"):
            (mass,) = self._numbers(inertial.find("mass"), "value", name)
            keys = "ixx", "iyy", "izz", "ixy", "ixz", "iyz"
            xx, yy, zz, xy, xz, yz = (
                self._numbers(inertial.find("inertia"), key, name, "0")[0] for key in keys
            )
            inertia = np.array([[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]])
            if mass < 0:
                raise self._mistake(f"the mass of {quoted(name)} is below 0")
            if mass > 0:
                origin = placed @ self._origin(inertial, name)
                segment.bodies.append(Link(origin, mass, np.zeros(3), inertia))
        for visual in link.findall("visual"):
            mesh = visual.find("geometry/mesh")
            if mesh is not None and (file := self._mesh_file(mesh.get("filename", ""))):
                origin_six = (placed @ self._origin(visual, name)).vector.tolist()
                scale = self._numbers(mesh, "scale", name, "1 1 1")
                segment.visuals.append(
                    Visual.model_validate({"file": file, "origin": origin_six, "scale": scale})
                )

    def _mesh_file(self, written: str) -> str | None:
        """`package://` names are looked for in the URDF's folder and in those above it."""
        name = written.removeprefix("package://").removeprefix("file://")
        for folder in self._path.resolve().parents:
            if name.lower().endswith(_MESH_FORMATS) and is_file(folder / name):
                return portable_name(folder / name)
        return None

    def _limits(self, joint: Element, name: str) -> dict[str, float]:
        limit, endless = joint.find("limit"), joint.get("type") == "continuous"
        keys = {"max_speed": "velocity", "max_torque": "effort"}
        keys |= {} if endless else {"lowest": "lower", "highest": "upper"}
        found = {ours: self._numbers(limit, key, name)[0] for ours, key in keys.items()}
        found = {"lowest": -_ENDLESS, "highest": _ENDLESS} | found
        if min(found["max_speed"], found["max_torque"], found["highest"] - found["lowest"]) <= 0:
            raise self._mistake(
                f"joint {quoted(name)} cannot move. Its <limit> needs an effort and a velocity "
                "above 0, and lower below upper"
            )
        return found

    def _origin(self, element: Element, owner: str) -> Pose:
        xyz, rpy = (
            self._numbers(element.find("origin"), k, owner, "0 0 0") for k in ("xyz", "rpy")
        )
        return Pose.at(*xyz, *wrap(rpy))

    def _numbers(
        self, element: Element | None, key: str, owner: str, usual: str = ""
    ) -> list[float]:
        text, count = usual if element is None else element.get(key, usual), len(usual.split()) or 1
        try:
            numbers = [float(word) for word in text.split()]
        except ValueError:
            numbers = []
        if len(numbers) != count or not all(abs(number) < 1e6 for number in numbers):
            wanted = "a number" if count == 1 else f"{count} numbers"
            raise self._mistake(f"{quoted(owner)} needs {wanted} for '{key}', not {quoted(text)}")
        return numbers

    def _end(self, joint: Element, which: str) -> str:
        end = joint.find(which)
        if end is None or "link" not in end.attrib:
            raise self._mistake(f"joint {quoted(joint.get('name'))} has no <{which} link=...>")
        return end.attrib["link"]

    def _mistake(self, what: str) -> InputError:
        return InputError(f"{self._path}: {what}.")
