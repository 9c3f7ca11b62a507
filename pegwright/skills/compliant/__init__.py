"""Insertion by compliant control: guarded moves, force control and searches."""

from pegwright.skills.compliant.force_control import ImpedanceInsert, PidInsert
from pegwright.skills.compliant.guarded_move import MoveToContact
from pegwright.skills.compliant.spiral_search import SpiralInsert
from pegwright.skills.compliant.tilt_and_slide import TiltInsert

NODES: tuple[type, ...] = (MoveToContact, ImpedanceInsert, PidInsert, SpiralInsert, TiltInsert)
