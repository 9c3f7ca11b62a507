"""Insertion by compliant control: guarded moves, force control and searches."""

NODES: tuple[type, ...] = ()
