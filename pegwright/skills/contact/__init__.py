"""Recognising the contact state, and correcting by it."""

NODES: tuple[type, ...] = ()
