"""What the contrastive stage buys the paper's one-stage estimator."""

import copy
import itertools
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import torch
import typer
from tables import ROOT, print_table

from pegwright.runs.evaluation import PUBLISHED_SEED
from pegwright.sim.scene_file import load_scene
from pegwright.training import locate
from pegwright.training.files import Run
from pegwright.training.pictures import data_set, wide_look
from pegwright.training.vision_networks import PaperNetwork
from pegwright.training.vision_samples import Sampler

LAYOUTS, CONTRASTIVE_SAMPLES, POSE_SAMPLES = 2000, 20_000, 40_000
PLOT = ROOT / "docs" / "images" / "representation.png"


def compare(folder: Path) -> None:
    scene, names = load_scene("camera"), itertools.count()
    layouts = list(data_set(scene, folder, LAYOUTS, 0, 1))
    unseen = list(data_set(scene, folder, 300, PUBLISHED_SEED, 1))
    test = Sampler(scene, unseen, np.random.default_rng(0)).wide(1000, False)

    def trained(start: PaperNetwork, lesson, count: int, samples: int) -> PaperNetwork:
        network = copy.deepcopy(start).train()
        sampler = Sampler(scene, layouts[:count], np.random.default_rng(0))
        run = Run(str(next(names)), folder, "camera", 0, "")
        locate.fit(network, lesson(network, sampler), run, samples, lambda *_: None)
        return network.cpu().eval()

    def errors(start: PaperNetwork, count: int) -> str:
        pictures, places, present = test
        network = trained(start, locate.pose_lesson, count, POSE_SAMPLES)
        with torch.no_grad():
            error = (network(pictures) - places)[present[:, 0] > 0, 0]
        position, yaw = 1000 * error[:, :2].norm(dim=1).mean(), error[:, 2].abs().mean().rad2deg()
        return f"{position:.1f} mm, {yaw:.1f}°"

    torch.manual_seed(0)
    fresh = PaperNetwork(wide_look(scene))
    twin = trained(fresh, locate.contrastive_lesson, LAYOUTS, CONTRASTIVE_SAMPLES)
    plot(twin, *test)
    rows = ([f"{n:,}", errors(fresh, n), errors(twin, n)] for n in (50, 200, LAYOUTS))
    print_table(["Labelled pictures", "Without the contrastive stage", "With it"], rows)
    twin.backbone.requires_grad_(False)
    print(f"The head alone, on the frozen representation: {errors(twin, LAYOUTS)}")


def plot(network: PaperNetwork, pictures, places, present) -> None:
    both = present.all(1)
    with torch.no_grad():
        unit = torch.nn.functional.normalize(network.represent(pictures[both]), dim=1)
    first, second = torch.triu_indices(len(unit), len(unit), 1)
    apart = 1000 * (places[both][first] - places[both][second])[..., :2].norm(dim=2).mean(1)
    unlike = 1 - (unit @ unit.T)[first, second]
    bins = (apart // 10).long()
    shown = [b for b in range(35) if (bins == b).sum() > 20]
    low, middle, high = np.array([np.percentile(unlike[bins == b], (5, 50, 95)) for b in shown]).T
    figure, axes = plt.subplots(figsize=(6, 3.2), layout="constrained")
    centres = 10 * np.array(shown) + 5
    axes.fill_between(centres, low, high, alpha=0.25, label="90% of pairs")
    axes.plot(centres, middle, label="median")
    axes.set(xlabel="Pose distance: the mean shift of the two parts [mm]", xlim=0, ylim=0)
    axes.set(ylabel="1 − cosine similarity")
    axes.legend(loc="lower right")
    figure.savefig(PLOT, dpi=110)


def main() -> None:
    """Prints a table and draws docs/images/representation.png, in about ten core-minutes."""
    with tempfile.TemporaryDirectory() as folder:
        compare(Path(folder))


if __name__ == "__main__":
    typer.run(main)
