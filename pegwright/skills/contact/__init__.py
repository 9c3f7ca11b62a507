"""Recognising the contact state, and correcting by it."""

from pegwright.skills.contact.corrections import (
    Descend,
    PressHome,
    SearchSurface,
    Straighten,
    Unjam,
    YieldSideways,
)

NODES: tuple[type, ...] = (
    *(Descend, SearchSurface, YieldSideways, Straighten, Unjam, PressHome),
)
