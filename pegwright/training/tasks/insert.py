"""Find the bores by touch and seat the peg, within a given force."""

from typing import ClassVar

import numpy as np

from pegwright.cell import limits, peg_state
from pegwright.cell.parts import MM
from pegwright.cell.pose import Ids, Pose, turned
from pegwright.sim import truth
from pegwright.sim.engine import PEG_ON_HOLE
from pegwright.sim.scene import Scene
from pegwright.sim.setup import draw_offsets
from pegwright.sim.simulation import Simulation
from pegwright.skills.interface import Interface
from pegwright.skills.observations import lowest_edge
from pegwright.training.task import KEEP_HOLD, Budget, Scales, Task, Verdict, per_axis

_WORST_OFFSET = 6 * MM
_WORST_TURN = np.radians(1.4)
_CLOSE_FIT_MM = 0.1
_USUAL_TILT = 0.13  # more is slow to undo
_LEAST_FORCE = 5.0


class InsertTask(Task):
    name = "insert"
    scales: ClassVar[Scales] = {
        "goal_error": [
            [6 * MM, 6 * MM, 15 * MM, 0.1, 0.1, 0.03],
            [MM, MM, 2 * MM, 0.02, 0.02, 0.01],
        ],
        "tip_height": [[4 * MM, 4 * MM], [0.8 * MM, 0.8 * MM]],
        "tool_rates": [per_axis(0.03, 0.25)],
        "spring": [per_axis(3 * MM, 0.02)],
        "wrench": [per_axis(6, 0.3)],
        "max_force": [[15]],
        "clearance": [[0.5 * MM]],
        "clock": [[2, 1, 1, 1, 1]],
    }
    interface = Interface(
        observes=tuple(scales),
        history=3,
        largest_step=(2.5 * MM, 2.5 * MM, 3 * MM, 0.025, 0.025, 0.008),
        turns_about="peg",
        stiffness=(2000, 20),
    )
    budget = Budget(
        samples=400_000,
        hidden=(256, 128),
        discount=0.98,
        entropy=0.002,
        trace=0.9,
        smoothness=0.004,
        last_noise=0.15,
    )
    periods = 90
    first_hand_action = KEEP_HOLD

    @classmethod
    def variants(cls, scene: Scene) -> list[tuple[Scene, float]]:
        """A close fit wedges where a loose one forgives, so some cells always have one."""
        if scene.part.clearance_mm <= _CLOSE_FIT_MM:
            return [(scene, 1.0)]
        part = scene.part.model_copy(update={"clearance_mm": _CLOSE_FIT_MM})
        return [(scene, 0.8), (scene.model_copy(update={"part": part}), 0.2)]

    def __init__(self, sim: Simulation, cells: int) -> None:
        super().__init__(sim, cells)
        self._peak = np.zeros(cells)
        self._friction = np.zeros(cells)

    def start(self, ids: Ids) -> None:
        setup, count = self.draw(ids), len(ids)
        # Wider than the scene's, so that the policy does not lean on one engine's friction.
        setup.hole_friction *= self.rng.uniform(0.8, 1.3, count)
        reach = min(1.0, 0.4 + 4 * self.done_share)
        # Close fits are made with good estimates.
        well_located = self.sometimes(ids, 0.9 if self.part.clearance_mm <= _CLOSE_FIT_MM else 0.2)
        share = np.where(well_located[:, 0], 0.15, reach)
        believed = Pose(
            setup.hole.vector + draw_offsets(_WORST_OFFSET * share, _WORST_TURN * share, self.rng)
        )
        height = 3 * MM + 8 * MM * self.rng.random(count)
        height += 25 * MM * self.rng.random(count) * self.sometimes(ids, 0.08)[:, 0]
        askew = self.around(ids, 1.5 * MM, 1.5 * MM, 0, 0.025, 0.025, 0.02)
        askew *= self.rng.random((count, 1))
        self.start_holding(ids, setup, Pose(believed.raised(height).vector + askew))
        self.aim.goal.vector[ids] = believed.raised(-self.part.pin_length).vector
        limit = np.exp(self.rng.uniform(np.log(_LEAST_FORCE), np.log(limits.MAX_FORCE), count))
        self.sim.cells.command.max_force[ids] = self._peak[ids] = limit
        self._friction[ids] = setup.hole_friction

    def judge(self) -> Verdict:
        sim, part = self.sim, self.part
        cells, limit = sim.cells, sim.cells.command.max_force
        pins = truth.pin_errors(part, sim.peg, sim.hole)
        aside = np.linalg.norm(pins[..., :2], axis=2).mean(1)
        depth = -pins[..., 2].max(1)  # of the highest pin
        edge = lowest_edge(cells, sim.peg) - sim.hole.vector[:, 2]
        force = self.forces[:, PEG_ON_HOLE]
        self._peak = np.maximum(self._peak, force)
        progress = (
            -0.3 * aside / MM
            - 0.05 * np.maximum(edge, 0) / MM
            + 0.5 * np.clip(-edge / MM, 0, 1)  # an edge in a bore is a guide to it
            + np.clip(depth / MM, 0, 1)
            + 1.5 * np.maximum(depth, 0) / part.pin_length
            - 3.0 * (self._peak / limit - 1)
        )

        hole_yaw = sim.hole.yaw
        error = turned(sim.peg - sim.hole, -hole_yaw)
        believed_hole = self.aim.goal.raised(part.pin_length)
        misjudged = turned(believed_hole - sim.hole, -hole_yaw)[:, [0, 1, 5]]
        tilt = np.hypot(error[:, 3], error[:, 4])
        slip = np.abs(Pose(cells.now.peg) - sim.peg)[:, :3].max(1)
        return Verdict(
            progress=progress,
            cost=0.04
            + 0.05 * np.maximum(force / limit - 0.9, 0)
            + 0.5 * np.maximum(tilt - _USUAL_TILT, 0),
            succeeded=peg_state.inserted(cells, believed_hole)
            & truth.seated(part, sim.peg, sim.hole),
            failed=~cells.now.holding | (aside > 16 * MM) | (slip > 3 * MM) | (force > 35),
            truth=np.column_stack(
                [
                    np.tanh(error / (4 * MM, 4 * MM, 2 * MM, 0.08, 0.08, 0.02)),
                    np.tanh(error[:, :2] / MM),
                    misjudged / (3 * MM, 3 * MM, 0.015),
                    np.tanh(np.column_stack([aside / (3 * MM), edge / MM, depth / MM])),
                    np.column_stack(
                        [force / limit, self._peak / limit - 1, 5 * self._friction - 1.5]
                    ),
                ]
            ),
        )
