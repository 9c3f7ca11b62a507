"""One simulated cell for one episode. A seed gives the same world wherever it is made."""

import numpy as np

from pegwright.cell.cell import Cell
from pegwright.cell.command import RATE
from pegwright.cell.parts import MM
from pegwright.cell.pose import Pose
from pegwright.sim.disturbances import BLACKOUT_SECONDS, HoleSlides, PegSlides, draw_slide
from pegwright.sim.engine import EngineName
from pegwright.sim.referee import Referee
from pegwright.sim.scene import Scene
from pegwright.sim.sensors import SimulatedFeed, SimulatedTracker
from pegwright.sim.setup import Setup, draw_setup
from pegwright.sim.simulation import Simulation
from pegwright.sim.snapshot import Snapshot


class World:
    """`cell` is for skills. The rest is the truth, for the referee and for people watching."""

    def __init__(
        self, scene: Scene, seed: int, engine: EngineName = "bullet", setup: Setup | None = None
    ) -> None:
        # Apart, so that how often a tree looks does not change the other sensors' noise.
        for_setup, for_noise, for_poses, for_mishap = np.random.default_rng(seed).spawn(4)
        self.scene, self._periods = scene, 0
        self.sim = Simulation(scene, for_noise, engine)
        self.sim.reset(np.arange(1), setup or draw_setup(scene, 1, for_setup))
        self.referee = Referee(self.sim)
        self._feed = self._tracker = None
        if scene.sensor == "camera":
            self._feed = SimulatedFeed(scene, for_poses, self.snapshot)
        else:
            self._tracker = SimulatedTracker(scene, for_poses, lambda: self.sim.cells.chosen)
        self.cell = Cell(self.sim.cells, self._feed, self._tracker)
        self.disturbance = for_mishap.choice(scene.disturbances) if scene.disturbances else None
        if self.disturbance == "hole_slides":
            slide = draw_slide(for_mishap, 10 * MM, 30 * MM)
            self.sim.before_step = HoleSlides(self.sim, *slide, waits=True)
        elif self.disturbance == "peg_slides":
            slide = draw_slide(for_mishap, 20 * MM, 30 * MM)
            self.sim.before_step = PegSlides(self.sim, *slide, waits=True)
        self._refresh_sensors()

    @property
    def time(self) -> float:
        return self._periods / RATE

    def advance(self) -> None:
        """Lets one control period pass."""
        self.sim.advance()
        self._periods += 1
        self.referee.watch(self.time)
        self._refresh_sensors()

    def snapshot(self) -> Snapshot:
        sim = self.sim
        joints, width = sim.engine.joints[0].copy(), float(sim.engine.hand_width[0])
        bodies = np.hstack([poses.vector[:, 0] for poses in (sim.pegs, sim.holes, sim.holders)])
        return Snapshot(joints, width, Pose(bodies.reshape(-1, 6)), sim.cells.chosen)

    def close(self) -> None:
        self.sim.engine.close()

    def _refresh_sensors(self) -> None:
        if self._tracker:
            self._tracker.refresh(self.sim.pegs[:, 0], self.sim.holes[:, 0])
        if self._feed:
            self._feed.next_frame(self.disturbance == "blackout" and self.time < BLACKOUT_SECONDS)
