"""`assemble`, with the tracker and the shipped policies, on random parts.

Usage: python benchmarks/parts.py [EPISODES A PART] [FIRST SEED] [ENGINE]
"""

import sys
from functools import partial

import numpy as np
from pydantic import ValidationError

from pegwright.cli.run_options import with_progress
from pegwright.runs import run_episode, summarise
from pegwright.runs.evaluation import PUBLISHED_SEED
from pegwright.runs.workers import map_in_order
from pegwright.sim.scene import Scene
from pegwright.sim.scene_file import load_scene

PARTS = 30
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


if __name__ == "__main__":
    each, first, engine = [*sys.argv[1:], *["10", PUBLISHED_SEED, "bullet"][len(sys.argv) - 1 :]]
    seeds, everything = range(int(first), int(first) + PARTS), []
    running = map_in_order(partial(run_part, int(each), engine), seeds, None)
    for seed, episodes in zip(seeds, with_progress(running, PARTS, "Parts"), strict=True):
        everything += episodes
        part, result = random_scene(seed).part, summarise(episodes)
        pins = " ".join(f"{pin.shape} {2000 * pin.radius:.0f}" for pin in part.pins)
        rates = f"{result.success_rate:.0%}, at the first try {result.first_try_rate:.0%}"
        print(seed, rates, result.failures, pins, "(holder)" * part.needs_holder, flush=True)
    print(summarise(everything))
