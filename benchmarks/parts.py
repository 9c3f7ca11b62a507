"""`assemble`, with the tracker and the shipped policies, on random parts."""

from functools import partial

import numpy as np
import typer
from episodes import over_seeds
from pydantic import ValidationError

from pegwright.cli.run_options import Engine
from pegwright.runs import run_episode, summarise
from pegwright.runs.evaluation import PUBLISHED_SEED
from pegwright.sim.scene import Scene
from pegwright.sim.scene_file import load_scene

SHAPES = "round", "square", "triangle", "ellipse", "polygon"


def random_pin(rng: np.random.Generator, reach: float) -> dict:
    shape, size = str(rng.choice(SHAPES)), float(np.exp(rng.uniform(np.log(3), np.log(30))))
    pin = {"shape": shape, "at_mm": rng.uniform(-reach, reach, 2).tolist()}
    if shape == "polygon":  # of 3 to 8 corners, which may have notches
        count = rng.integers(3, 9)
        angles = (np.arange(count) + rng.uniform(-0.3, 0.3, count)) * 2 * np.pi / count
        corners = np.exp(1j * angles) * rng.uniform(0.5, 1, count) * size / 2
        return pin | {"corners_mm": np.column_stack([corners.real, corners.imag]).tolist()}
    return pin | {"size_mm": (size, rng.uniform(3, size)) if shape == "ellipse" else size}


def random_scene(seed: int) -> Scene:
    """One to eight pins, in turn. A pin that the scene would refuse is drawn again."""
    rng, scene, count = np.random.default_rng(seed), load_scene("paper"), 1 + seed % 8
    pins: list[dict] = []
    while len(pins) < count:
        pin, values = random_pin(rng, 5 + 5 * count), scene.model_dump()
        values["part"]["pins"] = [*pins, pin]
        try:
            scene = Scene.model_validate(values)
        except ValidationError:
            continue
        pins.append(pin)
    return scene


def run_part(episodes: int, engine: str, seed: int) -> list:
    scene, seeds = random_scene(seed), range(seed * episodes, (seed + 1) * episodes)
    return [run_episode("assemble", scene, each, engine=engine) for each in seeds]


def main(
    parts: int = 30, episodes: int = 10, seed: int = PUBLISHED_SEED, engine: Engine = "bullet"
) -> None:
    """Prints the result of each part's episodes, and then that of all."""
    running = over_seeds(partial(run_part, episodes, engine), parts, "Parts", seed)
    everything = []
    for number, ran in enumerate(running, seed):
        everything += ran
        part, result = random_scene(number).part, summarise(ran)
        pins = " ".join(f"{pin.shape} {2000 * pin.radius:.0f}" for pin in part.pins)
        rates = f"{result.success_rate:.0%}, at the first try {result.first_try_rate:.0%}"
        print(number, rates, result.failures, pins, "(holder)" * part.needs_holder, flush=True)
    print(summarise(everything))


if __name__ == "__main__":
    typer.run(main)
