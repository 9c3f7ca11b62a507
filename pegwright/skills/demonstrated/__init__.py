"""Insertion learned from demonstrations."""

NODES: tuple[type, ...] = ()
