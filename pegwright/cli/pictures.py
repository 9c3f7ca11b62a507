"""`pegwright pictures`."""

from pathlib import Path

from pegwright.cli import run_options as options
from pegwright.cli.training_options import Layouts, Out, resumable
from pegwright.runs.workers import Workers
from pegwright.sim.scene import Scene
from pegwright.training.pictures import LAYOUTS, Layout, data_set
from pegwright.training.scenes import scene_of_one_part


def command(
    out: Out,
    scene: options.SceneName = "camera",
    layouts: Layouts = LAYOUTS,
    seed: options.TrainingSeed = 0,
    workers: options.Workers = None,
    ray: options.Ray = None,
) -> None:
    """Render the estimator's data set. `train locate` with the same options takes it from there."""
    loaded = scene_of_one_part(scene)
    with options.cluster(ray, workers) as cluster:
        render(out, loaded, layouts, seed, cluster or workers)
    print(f"Saved {layouts} layouts under {out}")


def render(out: Path, scene: Scene, layouts: int, seed: int, workers: Workers) -> list[Layout]:
    with resumable():
        rendering = data_set(scene, out, layouts, seed, workers)
        return list(options.with_progress(rendering, layouts, "Pictures"))
