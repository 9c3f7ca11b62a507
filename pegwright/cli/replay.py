"""`pegwright replay`."""

import math
from pathlib import Path
from typing import Annotated

import typer

from pegwright.cli import run_options as options
from pegwright.cli.tree_options import Plugins
from pegwright.errors import printable
from pegwright.runs.recording import Recording, read_recording
from pegwright.runs.recording.replay import replay


def command(
    recording: Annotated[Path, typer.Argument(help="A file from `pegwright run --record`.")],
    tree: Annotated[
        str | None, typer.Argument(help="A tree to run in place of the recorded one.")
    ] = None,
    plugins: Plugins = None,
    models: options.Models = None,
) -> None:
    """Run a recording again. Exits 1 if the new run departs from it."""
    recorded = read_recording(recording)
    seconds = max(1, math.ceil(recorded.duration))
    with options.progress("Seconds", seconds) as report:
        watchers = [lambda _, world: report(math.ceil(world.time), seconds, "")]
        result = replay(recorded, tree, plugins or (), models, watchers)
    lines = [f"The model '{name}' is not the recorded one." for name in result.changed_models]
    if result.departures:
        departure, *later = result.departures
        lines += [
            f"Departs at {departure.time_s:.2f} s, in {departure.topic}:",
            f"  recorded: {departure.recorded}",
            f"  replayed: {departure.replayed}",
            *(f"{other.topic} departs at {other.time_s:.2f} s." for other in later),
            f"The recording {_ending(recorded)}. The replay {_ending(result.recording)}.",
        ]
    else:
        lines.append(f"The replay matches the recording, which {_ending(recorded)}.")
    print(*map(printable, lines), sep="\n")
    if result.departures:
        raise typer.Exit(1)


def _ending(recording: Recording) -> str:
    verdict, when = recording.verdict, f"at {recording.duration:.2f} s"
    if verdict is None:
        return f"stops short {when}"
    return f"fails {when} ({verdict.cause})" if verdict.cause else f"succeeds {when}"
