"""Insertion learned from demonstrations, and the leaf with which a person gives one."""

from pegwright.skills.demonstrated.imitation import DmpInsert, GmrInsert, HmmInsert
from pegwright.skills.demonstrated.jog import Jog

NODES: tuple[type, ...] = (DmpInsert, GmrInsert, HmmInsert, Jog)
