"""Runs a tree against a simulated cell for one episode."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from pegwright.cell.parts import MM
from pegwright.errors import InputError
from pegwright.models import ModelShelf
from pegwright.runs.goal import shortfall
from pegwright.sim.engine import EngineName
from pegwright.sim.scene import Scene
from pegwright.sim.scene_file import load_scene
from pegwright.sim.world import World
from pegwright.skills import NODES, Workplace
from pegwright.skills.skill import Setback
from pegwright.trees import NodeError, Status, Tree, prepare
from pegwright.trees.plugins import load_plugins

# Called before the first tick, and after the ticks of each control period.
Watcher = Callable[[Tree, World], None]


@dataclass(frozen=True)
class Episode:
    """`success` needs all three: the tree's SUCCESS in time, the goal, and safe forces."""

    seed: int
    success: bool
    status: str  # the root's; RUNNING if time ran out
    goal_reached: bool  # every peg is seated and the hand has let go
    safe: bool
    cause: str | None  # of the failure
    setbacks: tuple[Setback, ...]
    cycle_time_s: float
    insert_time_s: float | None
    peak_force_n: float
    penetration_mm: float
    models: dict[str, dict[str, str]]
    peg_start: tuple[float, float] = (0.0, 0.0)  # x and y on the table
    hole_start: tuple[float, float] = (0.0, 0.0)
    shortfall: str | None = None  # what is missing from the goal

    @property
    def false_success(self) -> bool:
        return self.status == "SUCCESS" and not self.goal_reached


@dataclass(frozen=True)
class Experiment:
    """All that an episode depends on but its seed."""

    tree: str | Path
    scene: str | Path | Scene = "camera"
    engine: EngineName = "bullet"
    nodes: tuple[type, ...] = ()
    plugins: tuple[str | Path, ...] = ()
    models: str | Path | None = None
    values: tuple[tuple[str, object], ...] = ()
    main: str | None = None


class Runner:
    """Reads and checks an experiment's files once, then runs any number of its episodes."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment, self._values = experiment, dict(experiment.values)
        nodes = [*NODES, *experiment.nodes, *load_plugins(experiment.plugins)]
        self.plan = prepare(
            experiment.tree, nodes, main=experiment.main, supplied=self._values, strict=True
        )
        self.plan.convert_values(self._values)
        self.scene = load_scene(experiment.scene)

    def __reduce__(self) -> tuple[type, tuple[Experiment]]:
        """A worker reads the files for itself, since a plug-in's classes cannot be sent."""
        return Runner, (self.experiment,)

    def run(self, seed: int, watchers: Sequence[Watcher] = ()) -> Episode:
        shelf = ModelShelf(self.experiment.models)
        with closing(World(self.scene, seed, self.experiment.engine)) as world:
            workplace = Workplace(world.cell, shelf)
            peg, hole = (tuple(p.vector[0, :2].tolist()) for p in (world.sim.peg, world.sim.hole))
            tree = self.plan.build(clock=lambda: world.time, context=workplace, values=self._values)
            with blaming(seed), tree:
                status = _drive(tree, world, watchers)
            return replace(_verdict(seed, status, world, workplace), peg_start=peg, hole_start=hole)


def run_episode(
    tree: str | Path,
    scene: str | Path | Scene = "camera",
    seed: int = 0,
    *,
    engine: EngineName = "bullet",
    nodes: Iterable[type] = (),
    plugins: Sequence[str | Path] = (),
    models: str | Path | None = None,
    values: Mapping[str, object] | None = None,
    main: str | None = None,
    watchers: Sequence[Watcher] = (),
) -> Episode:
    """Runs a shipped tree or a tree file once. `values` start on the blackboard."""
    given = tuple((values or {}).items())
    experiment = Experiment(tree, scene, engine, tuple(nodes), tuple(plugins), models, given, main)
    return Runner(experiment).run(seed, watchers)


@contextmanager
def blaming(seed: int) -> Iterator[None]:
    """Tells a leaf's bad input, such as a missing model, from its bugs, which get their seed."""
    try:
        yield
    except NodeError as error:
        if isinstance(error.__cause__, InputError):
            raise InputError(str(error).replace(" raised InputError", "", 1)) from None
        error.add_note(f"The episode's seed was {seed}.")
        raise


def _drive(tree: Tree, world: World, watchers: Sequence[Watcher]) -> Status:
    for watch in watchers:
        watch(tree, world)
    while True:
        status = tree.tick_until_quiet()
        for watch in watchers:
            watch(tree, world)
        out_of_time = world.time >= world.scene.time_limit_s
        if status is not Status.RUNNING or out_of_time or not world.referee.safe:
            return status
        world.advance()


def _verdict(seed: int, status: Status, world: World, workplace: Workplace) -> Episode:
    referee, setbacks = world.referee, workplace.setbacks
    goal_reached = referee.all_seated and referee.let_go
    cause = None
    if not referee.safe:
        cause = "over the force limit"
    elif referee.knocked:
        cause = "knocked another peg"
    elif status is Status.RUNNING:
        cause = "over the time limit"
    elif status is not Status.SUCCESS:
        cause = (setbacks[-1].cause if setbacks else "") or "tree failed"
    elif not goal_reached:
        cause = "goal not reached"
    return Episode(
        seed=seed,
        success=cause is None,
        status="SKIPPED" if status is Status.INVALID else status.name,
        goal_reached=goal_reached,
        safe=referee.safe,
        cause=cause,
        setbacks=tuple(setbacks),
        cycle_time_s=world.time,
        insert_time_s=referee.insert_time,
        peak_force_n=referee.peak_force,
        penetration_mm=referee.penetration / MM,
        models=workplace.models.used,
        shortfall=None if goal_reached else shortfall(world),
    )
