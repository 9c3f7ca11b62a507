"""The robot's leaves, and what is needed to write more."""

from pegwright.cell.pose import Pose
from pegwright.skills import compliant, contact, demonstrated, learners
from pegwright.skills.assembly import Align, Insert, Pick
from pegwright.skills.choose import ChoosePart
from pegwright.skills.conditions import PegAligned, PegHeld, PegInserted, PegLifted
from pegwright.skills.insertion import Insertion
from pegwright.skills.locate import LocateHole, LocatePeg
from pegwright.skills.motions import CloseHand, Home, MoveBy, MoveTo, OpenHand, Release, move_to
from pegwright.skills.policy import Policy
from pegwright.skills.quantities import Metres, MetresPerSecond, Newtons, Radians, Seconds
from pegwright.skills.skill import CellCondition, Failed, Skill, Steps, Workplace

NODES: tuple[type, ...] = (
    *(ChoosePart, LocateHole, LocatePeg, Pick, Align, Insert, Policy),
    *(PegHeld, PegLifted, PegAligned, PegInserted),
    *(Release, MoveTo, MoveBy, Home, OpenHand, CloseHand),
    *compliant.NODES,
    *contact.NODES,
    *demonstrated.NODES,
    *learners.NODES,
)

__all__ = [
    "NODES",
    "Align",
    "CellCondition",
    "ChoosePart",
    "CloseHand",
    "Failed",
    "Home",
    "Insert",
    "Insertion",
    "LocateHole",
    "LocatePeg",
    "Metres",
    "MetresPerSecond",
    "MoveBy",
    "MoveTo",
    "Newtons",
    "OpenHand",
    "PegAligned",
    "PegHeld",
    "PegInserted",
    "PegLifted",
    "Pick",
    "Policy",
    "Pose",
    "Radians",
    "Release",
    "Seconds",
    "Skill",
    "Steps",
    "Workplace",
    "move_to",
]
