"""`pegwright eval-locate`."""

import dataclasses

from pegwright.cli import run_options as options
from pegwright.runs.evaluation import PUBLISHED_SEED
from pegwright.runs.locating import Accuracy, accuracy, sightings
from pegwright.sim.scene_file import load_scene


def command(
    scene: options.SceneName = "camera",
    episodes: options.Episodes = 200,
    seed: options.FirstSeed = PUBLISHED_SEED,
    models: options.Models = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
    as_json: options.Json = False,
) -> None:
    """Measure LocateHole and LocatePeg against the truth, from episodes' start states."""
    loaded = load_scene(scene)
    with options.prints_to_stderr(as_json), options.cluster(ray, workers, models) as cluster:
        running = sightings(loaded, episodes, seed, models, cluster or workers)
        holes, pegs = zip(*options.with_progress(running, episodes, "Episodes"), strict=True)
    hole, peg = accuracy(holes), accuracy(pegs)
    if as_json:
        options.print_json(hole, peg=dataclasses.asdict(peg))
        return
    print(f"{'':<24}{'hole':>10}{'peg':>10}")
    for field in dataclasses.fields(Accuracy):
        values = (getattr(part, field.name) for part in (hole, peg))
        print(
            f"{field.name:<24}"
            + "".join(f"{'none' if v is None else f'{v:.4g}':>10}" for v in values)
        )
