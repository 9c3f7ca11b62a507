"""A scripted skill. Run it with: pegwright run probe.yaml --plugin touch_down.py"""

from pegwright.skills import Failed, Metres, Newtons, Skill, Steps
from pegwright.trees import Out


class TouchDown(Skill):
    """Lowers the tool until it meets something."""

    force: Newtons = 5.0
    floor: Metres = 0.01
    height: Out[Metres]

    def run(self) -> Steps:  # returning is SUCCESS
        while self.cell.wrench.force[2] < self.force:
            if self.cell.tool.position[2] < self.floor:
                raise Failed("missed")
            self.cell.move_by(z=-0.001)
            yield  # one control period
        self.height = self.cell.tool.position[2]
