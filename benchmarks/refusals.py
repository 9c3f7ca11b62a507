"""How often the estimator says "not seen" when it cannot see."""

import numpy as np
import typer
from tables import print_table

from pegwright.models import ModelShelf
from pegwright.perception.estimator import Estimator
from pegwright.runs.evaluation import PUBLISHED_SEED
from pegwright.sim.scene import Clutter
from pegwright.sim.scene_file import load_scene
from pegwright.sim.sensors import SimulatedFeed
from pegwright.sim.setup import draw_setup
from pegwright.sim.snapshot import OUT_OF_SIGHT, Snapshot

# What is changed in the clutter, and which part is taken away.
CASES = {
    "The hole is absent": ({}, "hole"),
    "The peg is absent": ({}, "peg"),
    "60% of the hole is hidden": ({"hidden_share": 0.6}, None),
    "85% of the hole is hidden": ({"hidden_share": 0.85}, None),
    "The picture is black": ({"exposure": (0.0, 0.0)}, None),
}


def refusals(scene_name: str, changes: dict, absent: str | None, count: int) -> str:
    scene = load_scene(scene_name)
    # Blur is left out only because it is slow to draw.
    clutter = (scene.clutter or Clutter()).model_copy(update=changes | {"blur_px": 0.0})
    scene = scene.model_copy(update={"clutter": clutter})
    estimator, which = Estimator(ModelShelf(), scene.camera, scene.part), absent or "hole"
    refused = wrong = 0
    for seed in range(PUBLISHED_SEED, PUBLISHED_SEED + count):
        rng = np.random.default_rng(seed)
        setup = draw_setup(scene, 1, rng)
        poses = {"peg": setup.peg[0], "hole": setup.hole[0]} | {absent: OUT_OF_SIGHT}
        state = Snapshot.of_one_part(setup.joints[0], 0.08, poses["peg"], poses["hole"])
        estimate = estimator.locate(SimulatedFeed(scene, rng, lambda state=state: state), which)
        if estimate is None:
            refused += 1
        else:
            off = np.hypot(*(estimate.pose - getattr(state, which))[:2])
            wrong += off > max(0.001, 2 * estimate.uncertainty)
    return f"{refused / count:.1%}, {wrong} wrong"


def main(trials: int = 200) -> None:
    """Prints the share of refusals in each case, in about two minutes."""
    scenes = "camera", "cluttered"
    rows = (
        [case, *(refusals(scene, change, part, trials) for scene in scenes)]
        for case, (change, part) in CASES.items()
    )
    print_table(["Case", *scenes], rows)


if __name__ == "__main__":
    typer.run(main)
