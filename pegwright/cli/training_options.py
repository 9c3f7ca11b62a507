"""Options and steps that the commands which train share."""

import shlex
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from pegwright.cli.run_options import progress
from pegwright.errors import missing_extra

if TYPE_CHECKING:
    from pegwright.training.files import Report, Run

MOST_SAMPLES = 10**12

Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder for models and their training.")]
Layouts = Annotated[
    int, typer.Option(min=8, max=100_000, help="How many layouts of the cell to take pictures of.")
]


def command_line(*words: object, **options: object) -> str:
    """For a manifest. An option that is None is left out, and one that is a list is repeated."""
    line = ["pegwright", *words]
    for option, values in (options | {"out": "DIR"}).items():
        for value in values if isinstance(values, list) else [values]:
            line += [] if value is None else [f"--{option}", value]
    return shlex.join(map(str, line))


@contextmanager
def loading(extra: str) -> Iterator[None]:
    """Around the imports of an extra's libraries, which take seconds."""
    with missing_extra(extra), Console(stderr=True).status("Loading"):
        yield


@contextmanager
def resumable() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        print("Stopped. Run the same command to go on from here.", file=sys.stderr)
        raise


def unfinished(runs: "Collection[Run]") -> "list[Run]":
    """Raises if any of them would meet another run's files, before the first has begun."""
    left = [run for run in runs if not run.is_finished()]
    for run in runs:
        if run not in left:
            print(f"Already trained: {run.model}")
    return left


def carry_out(run: "Run", train: "Callable[[Report], None]", threads: int) -> None:
    import torch

    torch.set_num_threads(threads)
    with run.claimed(), resumable():
        if unfinished([run]):  # another command may have done it meanwhile
            curves = f"tensorboard --logdir {shlex.quote(str(run.work))}"
            print(f"Training {run.name}. Curves: {curves}", flush=True)
            with progress(run.name) as report:
                train(report)
            print(f"Saved {run.model}", flush=True)
