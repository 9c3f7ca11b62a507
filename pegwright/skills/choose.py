"""The leaf that turns to another part of a kit."""

from contextlib import suppress
from typing import ClassVar

from pegwright.errors import InputError, quoted
from pegwright.skills.skill import Failed, Skill, Steps


class ChoosePart(Skill):
    """Makes all later leaves work on one of the scene's `parts`. Fails with "holding"."""

    resource: ClassVar[str | None] = None

    part: str
    """Its name in the scene. The first part is chosen at the start."""

    def setup(self, **_: object) -> None:
        """A wrong name shows before anything moves, unless it is written later."""
        with suppress(LookupError):
            self._name()

    def run(self) -> Steps:
        cells, name = self.cell.batch, self._name()
        if list(cells.parts).index(name) != cells.chosen:
            if self.cell.holding:
                raise Failed("holding")
            cells.choose(name)
        yield from ()

    def _name(self) -> str:
        name, parts = self.part.lower(), self.cell.batch.parts
        if name not in parts:
            raise InputError(
                f"The scene has no part {quoted(self.part)}. Its parts: {', '.join(parts)}. "
                "Check --scene."
            )
        return name
