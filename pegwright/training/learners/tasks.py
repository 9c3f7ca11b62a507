"""The insert task, with few enough observations and short enough steps to learn in minutes.

The start states and the reward are those that PPO learns from.
"""

from pegwright.cell.parts import MM
from pegwright.sim.simulation import Simulation
from pegwright.skills.compliant.laws import ARM_STIFFNESS, Compliance
from pegwright.skills.interface import Interface
from pegwright.skills.learners.residual import ResidualInterface
from pegwright.training.tasks.insert import InsertTask

_OBSERVED = ("goal_error", "tip_height", "tool_rates", "spring", "wrench", "max_force", "clock")
_CONTROLLER = ResidualInterface(
    observes=_OBSERVED,
    # The law sets the arm's stretch anew each period, so these are pushes: 4 N sideways, 2 N down.
    largest_step=(2 * MM, 2 * MM, MM, 0.01, 0.01, 0.003),
    turns_about="peg",
    stiffness=ARM_STIFFNESS,
    controller=Compliance(),
)


class DirectTask(InsertTask):
    """The network alone moves the peg. A soft wrist lets the chamfers do some of the turning."""

    interface = Interface(
        observes=_OBSERVED,
        largest_step=(1.4 * MM, 1.4 * MM, 1.3 * MM, 0.005, 0.005, 0.005),
        turns_about="peg",
        stiffness=(2000, 10),
    )


class ResidualTask(InsertTask):
    """An action of zero leaves the peg to the impedance law."""

    interface = _CONTROLLER

    def __init__(self, sim: Simulation, cells: int) -> None:
        super().__init__(sim, cells)
        self.interface = _CONTROLLER.towards(self.aim)  # type: ignore[misc]
