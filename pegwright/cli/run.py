"""`pegwright run`."""

import shlex
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from pegwright.cli import run_options as options
from pegwright.cli.outputs import Force, check_free
from pegwright.cli.tree_options import Assignments, MainTree, Plugins
from pegwright.errors import printable
from pegwright.runs import Episode, Runner
from pegwright.runs.episode import Watcher
from pegwright.runs.goal import goal_rule
from pegwright.studio.live_tree import LiveTree

Gui = Annotated[bool, typer.Option("--gui", help="Watch in PyBullet's window, at real speed.")]
Video = Annotated[Path | None, typer.Option(metavar="FILE", help="Save a .webm or .mp4 clip.")]
Record = Annotated[Path | None, typer.Option(metavar="FILE", help="Save an .mcap recording.")]


def command(
    tree: options.TreeName,
    scene: options.SceneName = "camera",
    seed: options.Seed = 0,
    engine: options.Engine = "bullet",
    plugins: Plugins = None,
    models: options.Models = None,
    assignments: Assignments = None,
    main: MainTree = None,
    gui: Gui = False,
    video: Video = None,
    record: Record = None,
    force: Force = False,
    as_json: options.Json = False,
) -> None:
    """Run a tree for one episode. Exits 1 if the tree fails or breaks a safety limit."""
    experiment = options.experiment(tree, scene, engine, plugins, models, assignments, main)
    with options.prints_to_stderr(as_json):
        runner = options.checked(experiment)
        episode = watch(runner, seed, not as_json, gui, video, force, record)
    if as_json:
        options.print_json(episode, false_success=episode.false_success)
    else:
        options.print_models(episode.models, models)
        print_verdict(episode, runner, video)
        if record:
            print(f"Saved {record}. See it with: pegwright report {shlex.quote(str(record))}")
    if episode.status != "SUCCESS" or not episode.safe:
        raise typer.Exit(1)


def watch(
    runner: Runner,
    seed: int,
    live: bool,
    gui: bool,
    video: Path | None,
    force: bool,
    record: Path | None = None,
) -> Episode:
    for path in filter(None, (video, record)):
        check_free(path, force)
    watchers: list[Watcher] = []
    with ExitStack() as stack:
        if video:
            from pegwright.studio.video import filming

            watchers.append(stack.enter_context(filming(video)))
        if gui:
            from pegwright.studio.window import SimulatorWindow

            watchers.append(stack.enter_context(closing(SimulatorWindow())))
        if live:
            watchers.append(stack.enter_context(closing(LiveTree(Console()))))
        if record:
            from pegwright.runs.recording import record_episode

            return record_episode(runner, seed, record, watchers)
        return runner.run(seed, watchers)


def print_verdict(episode: Episode, runner: Runner, video: Path | None) -> None:
    parts = len(runner.scene.kit)
    cause = "" if episode.success or episode.cause == "goal not reached" else f" ({episode.cause})"
    seated = f"reached: {'the' if parts == 1 else 'every'} peg is seated"
    goal = seated if episode.goal_reached else f"not reached: {episode.shortfall}"
    lines = [
        *(f"{s.node} failed at {s.time_s:.2f} s: {s.cause}" for s in episode.setbacks),
        f"Tree: {episode.status} after {episode.cycle_time_s:.2f} s{cause}",
        f"Goal {goal}. Peak force on the hole: {episode.peak_force_n:.1f} N",
    ]
    print(*map(printable, lines), sep="\n")
    if episode.false_success:
        print(goal_rule(parts))
    if video:
        print(f"Saved {video}")
