"""An arm of six or seven revolute joints: its geometry, inertials and limits."""

from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import Annotated

import numpy as np
from pydantic import Field

from pegwright.cell import limits
from pegwright.cell.pose import Array, Pose
from pegwright.cell.spec import Spec

Three = tuple[float, float, float]
Six = tuple[float, float, float, float, float, float]
Positive = Annotated[float, Field(gt=0)]


@dataclass(frozen=True)
class Link:
    """A rigid body, placed in its parent's frame. Arm links turn about their own z."""

    origin: Pose
    mass: float
    centre: Array
    inertia: Array

    @classmethod
    def of(cls, origin: Six, mass: float, centre: Three, moments: Six, rotor: float = 0) -> "Link":
        """`moments` are xx, yy, zz, xy, xz and yz, about the centre of mass."""
        xx, yy, zz, xy, xz, yz = moments
        inertia = np.array([[xx, xy, xz], [xy, yy, yz], [xz, yz, zz + rotor]], dtype=float)
        return cls(Pose.at(*origin), mass, np.array(centre, dtype=float), inertia)

    @property
    def principal_axes(self) -> tuple[Array, Pose]:
        """The principal moments, and their frame at the centre of mass."""
        moments, axes = np.linalg.eigh(self.inertia)
        # Of the frames with these axes, the one nearest the link's own is right-handed.
        order = list(max(permutations(range(3)), key=lambda o: np.abs(axes[:, o]).trace()))
        axes = axes[:, order] * np.sign(axes[:, order].diagonal())
        return moments[order], Pose.from_matrix(self.centre, axes)


class Visual(Spec):
    """A mesh file that is drawn on a link."""

    file: str
    origin: Six = (0, 0, 0, 0, 0, 0)
    scale: Three = (1, 1, 1)


class Joint(Spec):
    """A joint, which turns about its own z, and the link that it carries."""

    origin: Six  # in the frame of the link before, or for the first joint in the cell's
    mass: Positive
    centre: Three
    moments: Six
    lowest: float
    highest: float
    max_speed: Positive
    max_torque: Positive
    home: float
    visuals: tuple[Visual, ...] = ()


class Arm(Spec):
    """Complete in itself, so that a recording needs no URDF. Every arm has the Panda's hand."""

    name: str
    joints: Annotated[tuple[Joint, ...], Field(min_length=6, max_length=7)]
    hand: Six  # in the last link's frame, with z pointing out of the flange
    # PyBullet has no armature, so each rotor's inertia joins its link's, about the joint axis.
    rotor_inertia: Annotated[float, Field(ge=0)]
    # The wrist stays within `reach` of the shoulder, which keeps the elbow bent.
    shoulder: Three
    wrist_height: float  # above the tool
    reach: tuple[float, float]
    base_visuals: tuple[Visual, ...] = ()

    @cached_property
    def links(self) -> tuple[Link, ...]:
        return tuple(
            Link.of(joint.origin, joint.mass, joint.centre, joint.moments, self.rotor_inertia)
            for joint in self.joints
        )

    def each(self, field: str) -> Array:
        """One of `Joint`'s numbers, for every joint."""
        return np.array([getattr(joint, field) for joint in self.joints])

    @property
    def home(self) -> Array:
        return self.each("home")

    def stretch(self, tool: Pose) -> Array:
        """The distance from the shoulder to the wrist, with the tool at these poses."""
        wrist = tool.apply((0, 0, self.wrist_height))
        distance: Array = np.linalg.norm(wrist - self.shoulder, axis=-1)
        return distance

    def can_reach(self, tool: Pose) -> bool:
        """Whether the tool may go there."""
        inside = (tool.vector >= limits.LOWEST).all() and (tool.vector <= limits.HIGHEST).all()
        return bool(inside and self.reach[0] <= self.stretch(tool) <= self.reach[1])
