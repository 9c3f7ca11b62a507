"""`pegwright studio`."""

import os
import sys
import threading
import webbrowser
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

import typer

from pegwright.cli import run_options as options
from pegwright.cli.tree_options import Assignments, MainTree, Plugins
from pegwright.errors import missing_extra
from pegwright.models import ModelShelf
from pegwright.runs import Experiment
from pegwright.runs.recording import Recording, read_recording
from pegwright.sim.scene_file import load_scene
from pegwright.studio.session import DEMONSTRATIONS, Session
from pegwright.trees.files.reading import find_tree, format_of, read_text
from pegwright.trees.mistakes import Report
from pegwright.trees.plugins import load_plugins

_LOCAL = "127.0.0.1"


def command(
    what: Annotated[
        str,
        typer.Argument(metavar="[TREE | RECORDING]", help="A tree, or an .mcap file."),
    ] = "assemble",
    scene: options.SceneName = "camera",
    seed: options.Seed = 0,
    engine: options.Engine = "bullet",
    plugins: Plugins = None,
    models: options.Models = None,
    assignments: Assignments = None,
    main: MainTree = None,
    demonstrations: Annotated[
        Path, typer.Option(metavar="DIR", help="Where attempts made by hand are saved.")
    ] = DEMONSTRATIONS,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = _LOCAL,
    port: Annotated[int, typer.Option(min=0, max=64000, help="Or the next that is free.")] = 8080,
    browser: Annotated[bool, typer.Option(help="Open the page, if there is a display.")] = True,
) -> None:
    """Run a tree, or scrub a recording, in the browser. Ctrl-C ends it."""
    source: Session | Recording
    if what.lower().endswith(".mcap"):
        source = read_recording(what)
    else:
        experiment = options.experiment(what, scene, engine, plugins, models, assignments, main)
        _check_names(experiment)
        source = Session(experiment, seed, demonstrations)
    with missing_extra("studio"):
        from pegwright.studio.server import Studio

    with closing(Studio(source, what, host, port)) as studio, suppress(KeyboardInterrupt):
        print(f"The studio is at {studio.url} (Ctrl-C ends it)", flush=True)
        if host not in (_LOCAL, "localhost", "::1"):
            print(f"It has no password: anyone who can reach {host} can use it.", file=sys.stderr)
        if browser and _has_display():
            threading.Thread(target=webbrowser.open, args=[studio.url], daemon=True).start()
        if isinstance(source, Session):
            source.serve()
        threading.Event().wait()


def _check_names(experiment: Experiment) -> None:
    """A mistake inside the tree is for the page to show. These need another command line."""
    path = find_tree(experiment.tree)
    format_of(path)
    read_text(path, Report())
    load_scene(experiment.scene)
    load_plugins(experiment.plugins)
    ModelShelf(experiment.models)


def _has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
