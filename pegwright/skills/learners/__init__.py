"""Insertion by a network on top of the force controller. SAC's and DQN's models run in `Insert`."""

from pegwright.skills.learners.residual import ResidualInsert

NODES: tuple[type, ...] = (ResidualInsert,)
