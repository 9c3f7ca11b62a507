"""A skill with declared conditions. After `pip install examples/shake`, every command knows it."""

from pegwright.skills import Metres, Pose, Skill, Steps, move_to


class Shake(Skill):
    """Shakes the peg from side to side, to test the grip."""

    distance: Metres = 0.005

    @Skill.before("too low")
    def is_clear(self) -> bool:
        """The pins are above the block."""
        peg = self.cell.peg
        return peg is not None and peg.position[2] > self.cell.part.block[2]

    @Skill.during("dropped")
    def has_peg(self) -> bool:
        """The peg is in the hand."""
        return self.cell.holding

    @Skill.after("snagged")
    def hangs_free(self) -> bool:
        """Nothing pushes the peg sideways."""
        return abs(self.cell.wrench.force[1]) < 5

    def run(self) -> Steps:
        start = self.cell.tool
        for y in (self.distance, -self.distance, 0):
            yield from move_to(self.cell, start @ Pose.at(y=y))
