"""`pegwright train-strategy`."""

import shlex
from typing import Annotated, Literal

import typer

from pegwright.cli import run_options as options
from pegwright.cli.pictures import Out
from pegwright.cli.train import training_progress
from pegwright.errors import missing_extra
from pegwright.sim.scene_file import load_scene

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
        int, typer.Option(min=1, help="Control periods to learn from, with any demonstrations.")
    ] = SAMPLES,
) -> None:
    """Train an insertion into DIR. After Ctrl-C, the same command goes on from where it stopped."""
    loaded = load_scene(scene)
    with missing_extra("strategies"):
        import torch

        from pegwright.training.files import Run
        from pegwright.training.learners.strategies import STRATEGIES
        from pegwright.training.learners.trainer import train_strategy
    torch.set_num_threads(1)  # more only slow networks this small
    settings = ["--scene", scene, "--seed", str(seed), "--samples", str(samples), "--out", "DIR"]
    words = shlex.join(["pegwright", "train-strategy", name, *settings])
    run = Run(name, out, scene, seed, words, loaded.model_dump_json())
    if run.is_finished():
        print(f"Already trained: {run.model}")
    else:
        with training_progress(name, run.work) as report:
            train_strategy(STRATEGIES[name], loaded, run, samples, report)
        print(f"Saved {run.model}")
    print(f"Use with: pegwright eval assemble-{name} --models {shlex.quote(str(out))}")
