"""Options and steps that the commands on episodes share."""

import contextlib
import dataclasses
import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from pegwright.cli.tree_options import parse_assignments
from pegwright.runs import Experiment, Runner
from pegwright.runs.workers import Site
from pegwright.sim.engine import EngineName

Item = TypeVar("Item")

_LONGEST_SILENCE = 30  # s

TreeName = Annotated[str, typer.Argument(help="A tree file, or the name of a shipped tree.")]
SceneName = Annotated[
    str, typer.Option("--scene", metavar="SCENE", help="A scene file, or a shipped scene's name.")
]
Engine = Annotated[Literal["bullet", "mujoco"], typer.Option(help="The physics engine.")]
Seed = Annotated[
    int, typer.Option(min=0, help="Decides the layout, the hidden values and the noise.")
]
TrainingSeed = Annotated[
    int, typer.Option("--seed", min=0, max=999_999, help="Higher seeds are kept for evaluation.")
]
FirstSeed = Annotated[int, typer.Option("--seed", min=0, help="Episode i has this seed plus i.")]
Episodes = Annotated[int, typer.Option(min=1, max=10_000_000, help="How many.")]
Workers = Annotated[
    int | None, typer.Option(min=1, max=1024, help="How many cores to use.  [default: all]")
]
Ray = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Use the cores of the Ray cluster at this HOST:PORT."),
]
Models = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Trained models to use in place of the shipped ones."),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]


def _progress_bar() -> Progress:
    """On standard error. A task's `note` field follows its bar."""
    columns = (*Progress.get_default_columns(), TimeElapsedColumn(), MofNCompleteColumn())
    note = TextColumn("{task.fields[note]}", markup=False)
    return Progress(*columns, note, console=Console(stderr=True), speed_estimate_period=120)


@contextlib.contextmanager
def progress(title: str, total: int | None = None) -> Iterator[Callable[[int, int, str], None]]:
    """Gives a function of the count done, the total and a note. A log file gets lines."""
    printed = time.monotonic()
    with _progress_bar() as bar:
        task = bar.add_task(title, total=total, note="")

        def report(done: int, total: int, note: str) -> None:
            nonlocal printed
            bar.update(task, completed=min(done, total), total=total, note=note)
            if not bar.console.is_terminal and time.monotonic() >= printed + _LONGEST_SILENCE:
                printed = time.monotonic()
                print(f"{title}: {done:,} of {total:,} {note}".rstrip(), file=sys.stderr)

        yield report


def with_progress(items: Iterable[Item], total: int, title: str) -> Iterator[Item]:
    with progress(title, total) as report:
        for done, item in enumerate(items, 1):
            report(done, total, "")
            yield item


def experiment(
    tree: str,
    scene: str,
    engine: EngineName,
    plugins: Sequence[str | Path] | None,
    models: Path | None,
    assignments: Sequence[str] | None,
    main: str | None,
) -> Experiment:
    """What the options of these names ask for."""
    values = tuple(parse_assignments(assignments).items())
    return Experiment(tree, scene, engine, (), tuple(plugins or ()), models, values, main)


def cluster(
    address: str | None, workers: int | None, *files: object
) -> contextlib.AbstractContextManager[Site | None]:
    """What --ray asks for. Those of `files` that are paths must be the same on every node."""
    if address is None:
        return contextlib.nullcontext()
    from pegwright.runs.cluster import connect

    return connect(address, workers, [file for file in files if isinstance(file, str | Path)])


def checked(experiment: Experiment) -> Runner:
    """Raises for a mistake in the files, and prints their warnings."""
    runner = Runner(experiment)
    for warning in runner.plan.warnings:
        print(warning, file=sys.stderr)
    return runner


def prints_to_stderr(as_json: bool) -> contextlib.AbstractContextManager[object]:
    """Keeps what users' nodes print out of the JSON."""
    return contextlib.redirect_stdout(sys.stderr) if as_json else contextlib.nullcontext()


def print_json(result: Any, **more: object) -> None:
    print(json.dumps(dataclasses.asdict(result) | more))


def print_models(models: dict[str, dict[str, str]], folder: Path | None) -> None:
    """Says which models came from the user's folder, and which from elsewhere."""
    if folder is not None:
        for name, model in models.items():
            print(f"Model {name}: {model['path']}")
