"""Runs a tree at real speed for the studio, under the orders of its page."""

import contextlib
import dataclasses
import queue
import time
from pathlib import Path
from typing import Annotated, Literal, NoReturn

import numpy as np
from pydantic import BaseModel, Field

from pegwright.cell.command import PERIOD
from pegwright.cell.parts import MM, PartName
from pegwright.errors import InputError
from pegwright.runs import Experiment, Runner
from pegwright.runs.pushing import Pusher
from pegwright.runs.recording.messages import Message, NodeChange, Recording
from pegwright.runs.recording.tracing import Keeper, trace_episode
from pegwright.sim.scene_file import shipped_scenes
from pegwright.sim.world import World
from pegwright.studio.by_hand import Attempt
from pegwright.studio.sources import Problem, Sources, problems_in
from pegwright.trees import NodeError, Status, Tree

DEMONSTRATIONS = Path("demonstrations")
_FILE_POLL_SECONDS = 0.25

Millimetres = Annotated[float, Field(ge=-100, le=100)]
Nudge = Annotated[float, Field(ge=-0.01, le=0.01)]  # m or rad


class Order(BaseModel):
    """From the page. `do` decides which other fields count."""

    do: Literal["run", "pause", "step", "restart", "push", "stop at", "show", "jog", "save"]
    scene: str = ""
    seed: int = Field(0, ge=0)
    part: PartName = "hole"
    x: Millimetres = 0
    y: Millimetres = 0
    nodes: set[int] = set()
    frame: int = Field(0, ge=0)
    step: list[Nudge] = Field([0] * 6, min_length=6, max_length=6)


class _Restart(Exception):
    """Unwinds the episode, which halts its tree and closes its world."""


class Session:
    """`serve` owns the simulator. Other threads may read the attributes and put `orders`."""

    def __init__(
        self, experiment: Experiment, seed: int, demonstrations: Path = DEMONSTRATIONS
    ) -> None:
        self.orders: queue.Queue[Order] = queue.Queue()
        self._experiment, self._seed = experiment, seed
        self._scenes = list(dict.fromkeys([str(experiment.scene), *shipped_scenes()]))
        self._sources = Sources(experiment.tree, Path(str(experiment.scene)))
        self._keeper, self._problems = Keeper(), list[Problem]()
        self._state: Literal["paused", "running", "ended"] = "paused"
        self._stops: set[int] = set()
        self._pusher: Pusher | None = None
        self._demonstrations = demonstrations
        self._attempt: Attempt | None = None
        self._due = 0.0

    @property
    def recording(self) -> Recording | None:
        return self._keeper.recording

    def status(self) -> dict[str, object]:
        attempt = self._attempt  # another thread may end it
        return {
            "state": self._state,
            "scenes": self._scenes,
            "scene": str(self._experiment.scene),
            "seed": str(self._seed),  # JavaScript would round a large number
            "stops": sorted(self._stops),
            "problems": self._problems,
            "attempt": attempt and attempt.status(self.recording),
        }

    def serve(self) -> NoReturn:
        while True:
            with contextlib.suppress(_Restart):
                self._run_episode()
                self._state = "ended"
                while True:
                    self._obey_next(_FILE_POLL_SECONDS)

    def _run_episode(self) -> None:
        self._pusher = self._attempt = None
        try:
            runner = Runner(self._experiment)
            self._sources.add(runner.plan.files)
            self._problems = problems_in(runner.plan.warnings)
            trace_episode(runner, self._seed, self._note, [self._pace])
        except (InputError, NodeError) as error:
            self._problems = problems_in(error)
            self._sources.add(problem.file for problem in self._problems if problem.file)

    def _note(self, message: Message) -> None:
        self._keeper(message)
        if not isinstance(message, NodeChange) or message.status == "SKIPPED":
            return
        if message.node in self._stops:
            self._state = "paused"

    def _pace(self, tree: Tree, world: World) -> None:
        """Returns when the next period is due."""
        if self._pusher is None:  # the first tick always runs, so that there is something to see
            self._pusher = Pusher(world.sim)
            self._attempt = Attempt.of(tree, world, self._demonstrations)
            return
        if self._attempt:
            self._attempt.watch()
        if tree.root.status is not Status.RUNNING:
            return
        # After a pause the run goes on at real speed; it does not hurry to catch up.
        self._due = max(self._due + PERIOD, time.monotonic())
        while True:
            left = self._due - time.monotonic() if self._state == "running" else _FILE_POLL_SECONDS
            order = self._obey_next(max(0.0, left))
            is_due = order is None and self._state == "running"
            if is_due or (order and order.do == "step"):
                return

    def _obey_next(self, patience: float) -> Order | None:
        if self._sources.changed():
            self._stops = set()  # the nodes' numbers may have changed
            self._restart("paused")
        try:
            order = self.orders.get(timeout=patience)
        except queue.Empty:
            return None
        match order.do:
            case "run" | "step" if self._state == "ended":
                self._restart("running" if order.do == "run" else "paused")
            case "run" | "pause" | "step" if self._state != "ended":
                self._state = "running" if order.do == "run" else "paused"
            case "restart" if order.scene in self._scenes:  # a page may not name other files
                self._experiment = dataclasses.replace(self._experiment, scene=order.scene)
                self._seed = order.seed
                self._restart("paused")
            case "push" if self._pusher:
                self._pusher.push(order.part, order.x * MM, order.y * MM)
            case "jog" if self._attempt and self._state != "ended":
                if self._attempt.jog(np.array(order.step)):
                    self._state = "running"
            case "save" if self._attempt:
                self._attempt.save(self.recording)
            case "stop at":
                self._stops = order.nodes
        return order

    def _restart(self, state: Literal["paused", "running"]) -> NoReturn:
        self._state = state
        raise _Restart
