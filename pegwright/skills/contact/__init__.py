"""Recognising the contact state, and correcting by it."""

from pegwright.skills.contact.corrections import (
    Descend,
    PressHome,
    SearchSurface,
    Straighten,
    Unjam,
    YieldSideways,
)
from pegwright.skills.contact.recognition import InContactState, RecogniseContact
from pegwright.skills.contact.seating import AwaitSeating

NODES: tuple[type, ...] = (
    *(RecogniseContact, InContactState, AwaitSeating),
    *(Descend, SearchSurface, YieldSideways, Straighten, Unjam, PressHome),
)
