"""`pegwright train-strategy`."""

import shlex
from functools import partial
from typing import Annotated, Literal

import typer

from pegwright.cli import run_options as options
from pegwright.cli.training_options import (
    MOST_SAMPLES,
    Out,
    carry_out,
    command_line,
    loading,
    unfinished,
)
from pegwright.training.scenes import scene_of_one_part

SAMPLES = 60_000


def command(
    name: Annotated[
        Literal["residual", "residual-demos", "sac", "dqn"],
        typer.Argument(help="The tree `assemble-NAME` runs what this trains."),
    ],
    out: Out,
    scene: options.SceneName = "paper",
    seed: options.TrainingSeed = 0,
    samples: Annotated[
        int,
        typer.Option(
            min=1, max=MOST_SAMPLES, help="Control periods to learn from, with any demonstrations."
        ),
    ] = SAMPLES,
) -> None:
    """Train an insertion into DIR. After Ctrl-C, the same command goes on from where it stopped."""
    loaded = scene_of_one_part(scene)
    with loading("strategies"):
        from pegwright.training.files import Run
        from pegwright.training.learners.strategies import STRATEGIES
        from pegwright.training.learners.trainer import train_strategy
    line = command_line("train-strategy", name, scene=scene, seed=seed, samples=samples)
    run = Run(name, out, scene, seed, line, loaded.model_dump_json())
    if unfinished([run]):
        train = partial(train_strategy, STRATEGIES[name], loaded, run, samples)
        carry_out(run, train, threads=1)  # more only slow networks this small
    print(f"Use with: pegwright eval assemble-{name} --models {shlex.quote(str(out))}")
