"""`pegwright pictures`."""

from pathlib import Path
from typing import Annotated

import typer

from pegwright.cli import run_options as options
from pegwright.runs.workers import Workers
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
    ray: options.Ray = None,
) -> None:
    """Render the estimator's data set. `train locate` with the same options takes it from there."""
    with options.cluster(ray, workers) as cluster:
        render(out, scene, layouts, seed, cluster or workers)
    print(f"Saved {layouts} layouts under {out}")


def render(out: Path, scene: str, layouts: int, seed: int, workers: Workers) -> list[Layout]:
    rendering = data_set(load_scene(scene), out, layouts, seed, workers)
    return list(options.with_progress(rendering, layouts, "Pictures"))
