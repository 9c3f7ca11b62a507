"""What a learned skill is trained on: start states, observations, reward and success."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

import numpy as np
from annotated_types import Ge, Gt, Le, Len

from pegwright.cell.dynamics import arm_model, joints_for
from pegwright.cell.pose import Array, Ids, Mask, Pose
from pegwright.sim.engine import OVERLAP
from pegwright.sim.scene import Scene
from pegwright.sim.setup import Setup, draw_setup
from pegwright.sim.simulation import Simulation
from pegwright.skills.interface import ANGLE, TOLERANCE, Interface
from pegwright.skills.observations import Aim

# For each observed term, the sizes that matter: the network sees tanh(value / size) for each row.
# Under a key such as "goal_pose - peg_pose" it sees their difference, if it observes both.
Scales = dict[str, list[list[float]]]
_Positive = Annotated[float, Gt(0), Le(10)]
_Cost = Annotated[float, Ge(0), Le(1e6)]
_Count = Annotated[int, Ge(1), Le(10_000)]


def terms_in(key: str) -> list[str]:
    """The one term that a key of `Scales` names, or the two of its difference."""
    return [name.strip() for name in key.split("-", 1)]


def per_axis(length: float, angle: float) -> list[float]:
    return [length] * 3 + [angle] * 3


# A coarse and a fine row where a term serves both to travel and to arrive.
USUAL_SCALES: Scales = {
    "goal_error": [per_axis(0.04, 0.15), per_axis(0.005, 0.03)],
    "grasp_error": [per_axis(0.1, 0.3), per_axis(0.008, 0.03)],
    "tip_height": [[0.02, 0.02], [0.002, 0.002]],
    "tool_height": [[0.03]],
    "tool_rates": [per_axis(0.08, 0.4)],
    "reference_rates": [per_axis(0.08, 0.4)],
    "spring": [per_axis(0.004, 0.04)],
    "wrench": [per_axis(8, 0.4)],
    "hand_gap": [[0.01]],
    "holding": [[0.5]],
    "max_force": [[15]],
    "clearance": [[0.0005]],
    "clock": [[2, 1, 1, 1, 1]],
    "peg_pose": [[1] * 7],
    "goal_pose": [[1] * 7],
    "goal_position": [[1] * 3],
    "tool_pose": [[1] * 7],
    "joints": [[3] * 7],
    "fingers": [[0.04] * 2],
    "force": [[8] * 3],
}
KEEP_HOLD = -3.0  # a `first_hand_action` that exploration never overcomes


def closeness(distance: Array, coarse: float, fine: float) -> Array:
    """0 at the goal and falling away from it, with a slope that rewards precision too."""
    return -distance / coarse - 0.5 * np.log1p(distance / fine)


@dataclass(frozen=True)
class Budget:
    """How long and how a task is learned."""

    samples: Annotated[int, Ge(1)] = 200_000
    cells: Annotated[int, Ge(2), Le(65_536)] = 160
    hidden: Annotated[tuple[Annotated[int, Ge(1), Le(4096)], ...], Len(1, 8)] = (128, 128)
    discount: Annotated[float, Gt(0), Le(1)] = 0.95
    entropy: _Cost = 0.0
    trace: Annotated[float, Ge(0), Le(1)] = 0.7  # GAE's λ
    clip: _Positive = 0.2  # of PPO's ratio
    smoothness: _Cost = 0.1  # the cost of a squared change of action
    overreach: _Cost = 0.02  # the same of an output past the clip, where it would get no gradient
    success_bonus: _Cost = 3.0
    first_noise: _Positive = 0.6  # the deviation of exploration, which falls in the second half
    last_noise: _Positive = 0.08
    first_kl: _Positive = 0.04  # of an update; an adaptive learning rate keeps to it
    last_kl: _Positive = 0.01
    learning_rate: Annotated[float, Gt(0), Le(0.1)] = 0.001  # at the start
    schedule: Literal["adaptive", "fixed"] = "adaptive"
    horizon: _Count = 24  # periods of each cell between updates
    epochs: _Count = 5
    minibatches: _Count = 6
    warm_up: Annotated[int, Ge(0)] = 10  # in fine-tuning, the updates of the critic alone


@dataclass(kw_only=True)
class Verdict:
    """One period's result, with a row for each cell.

    The reward is the rise in `progress`, less `cost`, with a bonus or a penalty at the end.
    """

    progress: Array
    succeeded: Mask
    failed: Mask | np.bool_ = np.False_
    cost: Array | float = 0.04
    truth: Array | None = None  # (cells, k), each about ±1: for the critic, never the policy
    score: Array | float = np.nan  # a figure for the curves alone; see `Outcome.score`


class Task(ABC):
    """Sees the simulator's truth, and steers what the policy learns from sensors alone."""

    name: ClassVar[str]  # by default the class's: PullOut and PullOutTask are "pull-out"
    interface: ClassVar[Interface]
    scales: ClassVar[Scales] = {}  # for the terms that USUAL_SCALES does not suit
    centres: ClassVar[dict[str, list[float]]] = {}  # by the same keys: taken off before scaling
    budget: ClassVar[Budget] = Budget()
    periods: ClassVar[int] = 80  # the longest episode
    first_hand_action: ClassVar[float] = 0.0  # where the untrained network's hand output starts
    # Of a peg that starts in the hand: along the pads, up, and in pitch [m, m, rad].
    grasp_spread: ClassVar[tuple[float, float, float]] = (0.003, 0.003, 0.02)
    grasp_rise: ClassVar[float] = 0.0  # of the pads, above the middle of their place on the handle

    def __init_subclass__(cls) -> None:
        if "name" not in vars(cls):
            words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|_", "-", cls.__name__.strip("_"))
            cls.name = words.lower().removesuffix("-task")

    def __init__(self, sim: Simulation, cells: int) -> None:
        self.sim, self.rng, self.part = sim, sim.rng, sim.scene.part
        self.aim = Aim(Pose(np.zeros((cells, 6))), np.zeros(cells))
        self.done_share = 0.0  # of the training run, for curricula
        self._arm = arm_model(sim.scene.arm)

    @classmethod
    def variants(cls, scene: Scene) -> list[tuple[Scene, float]]:
        """The scenes to train on, each with its share of the cells."""
        return [(scene, 1.0)]

    @abstractmethod
    def start(self, ids: Ids) -> None:
        """Resets these cells of the simulation and sets their `aim.goal`."""

    @abstractmethod
    def judge(self) -> Verdict: ...

    def draw(self, ids: Ids) -> Setup:
        return draw_setup(self.sim.scene, len(ids), self.rng)

    def around(self, ids: Ids, *bounds: float) -> Array:
        """A row for each cell, uniform within ± each bound."""
        return self.rng.uniform(-1, 1, (len(ids), len(bounds))) * bounds

    def sometimes(self, ids: Ids, share: float) -> Array:
        """A column that is 1 for about this share of the cells and 0 for the rest."""
        return (self.rng.random((len(ids), 1)) < share).astype(float)

    def joints_at(self, tool: Pose) -> Array:
        return joints_for(self._arm, tool)

    def start_holding(self, ids: Ids, setup: Setup, peg: Pose) -> None:
        """Begins with the peg in the hand, a little more askew than `Pick` ever leaves it."""
        along, up, pitch = self.grasp_spread
        tool_from_peg = Pose(self.around(ids, along, 0, up, 0, pitch, 0))
        tool_from_peg = tool_from_peg.raised(-self.part.grasp_height - self.grasp_rise)
        setup.peg, setup.joints = peg, self.joints_at(peg @ tool_from_peg.inverse())
        setup.hand_width[:] = self.part.handle[1] - 2e-5  # touching
        self.sim.reset(ids, setup)
        misjudged = self.around(ids, 0.0003, 0.0001, 0.00025, 0.003, 0.008, 0.003)
        self.sim.cells.believe_peg_held(ids, Pose(tool_from_peg.vector + misjudged))

    def arrived(self, tolerance: float = TOLERANCE, angle: float = ANGLE) -> Mask:
        """Where the `Policy` leaf, from sensors alone, would now succeed."""
        return self.interface.arrived(self.sim.cells, self.aim.goal, tolerance, angle)

    @property
    def forces(self) -> Array:
        """The last period's mean contact forces, in the columns of `Engine.contacts`."""
        forces: Array = self.sim.contacts[:, :, :OVERLAP].mean(0)
        return forces
