"""`pegwright pictures`."""

from pathlib import Path
from typing import Annotated

import typer

from pegwright.cli import run_options as options
from pegwright.runs.workers import available_cores
from pegwright.sim.scene_file import load_scene
from pegwright.training.pictures import LAYOUTS, Layout, data_set

Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder for models and their training.")]
Layouts = Annotated[
    int, typer.Option(min=8, max=100_000, help="How many layouts of the cell to take pictures of.")
]


def command(
    out: Out,
    scene: options.SceneName = "camera",
    layouts: Layouts = LAYOUTS,
    seed: options.TrainingSeed = 0,
    workers: options.Workers = None,
) -> None:
    """Render the estimator's data set. `train locate` with the same options takes it from there."""
    render(out, scene, layouts, seed, workers or available_cores())
    print(f"Saved {layouts} layouts under {out}")


def render(out: Path, scene: str, layouts: int, seed: int, workers: int) -> list[Layout]:
    rendering = data_set(load_scene(scene), out, layouts, seed, workers)
    return list(options.with_progress(rendering, layouts, "Pictures"))
