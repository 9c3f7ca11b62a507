"""`pegwright demo`."""

import itertools
from pathlib import Path

import typer

from pegwright.cli import run_options as options
from pegwright.cli.outputs import Force
from pegwright.cli.run import Gui, Video, print_verdict, watch
from pegwright.runs import Experiment, Runner


def command(
    scene: options.SceneName = "camera",
    seed: options.Seed = 0,
    gui: Gui = False,
    video: Video = None,
    force: Force = False,
) -> None:
    """Run the tree `assemble` once and save demo.webm. Exits 1 unless the peg goes in."""
    names = (Path(f"demo-{n}.webm" if n > 1 else "demo.webm") for n in itertools.count(1))
    if video is None and not gui:  # filming would keep the window from running at real speed
        video = next(name for name in names if force or not name.exists())
    runner = Runner(Experiment("assemble", scene))
    episode = watch(runner, seed, True, gui, video, force)
    print_verdict(episode, runner, video)
    if not episode.success:
        raise typer.Exit(1)
