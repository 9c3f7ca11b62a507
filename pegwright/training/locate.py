"""Trains the estimator: the wide network by InfoNCE and then on poses, and the close network."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from pegwright.perception.estimator import CLOSE, WIDE, CloseManifest, WideManifest
from pegwright.perception.looks import WELL_AIMED
from pegwright.sim.scene import Scene
from pegwright.training.files import Report, Run, best_device
from pegwright.training.pictures import Layout, wide_look
from pegwright.training.vision_networks import CloseNetwork, PaperNetwork, WideNetwork
from pegwright.training.vision_samples import Sampler

BATCH = 64
_CONTRASTIVE_SHARE = 0.06  # of the wide network's samples
_TEMPERATURE = 0.1
_LEARNING_RATE = 2e-3

# From the share of the run that is done, to a loss and figures for the curves.
Lesson = Callable[[float], tuple[torch.Tensor, dict[str, float]]]


def info_nce(representations: torch.Tensor, temperature: float = _TEMPERATURE) -> torch.Tensor:
    """Row i and row i + n/2 are a positive pair, and every other row is a negative for both."""
    unit = functional.normalize(representations, dim=1)
    similarity = (unit @ unit.T / temperature).fill_diagonal_(-torch.inf)
    twins = torch.arange(len(unit), device=unit.device).roll(len(unit) // 2)
    return functional.cross_entropy(similarity, twins)


def train_wide(scene: Scene, layouts: list[Layout], run: Run, samples: int, report: Report) -> None:
    torch.manual_seed(run.seed)
    network, sampler = WideNetwork(wide_look(scene)), _sampler(scene, layouts, run)
    contrastive, labelled = contrastive_lesson(network, sampler), pose_lesson(network, sampler)
    fit(
        network,
        lambda done: (contrastive if done < _CONTRASTIVE_SHARE else labelled)(done),
        run,
        samples,
        report,
    )
    run.export(network, sampler.wide(8, False)[0], WideManifest(**_facts(scene, run, samples)))


def contrastive_lesson(network: PaperNetwork, sampler: Sampler) -> Lesson:
    """Needs no poses: two views of one layout are alike, and all others differ."""

    def lesson(_: float) -> tuple[torch.Tensor, dict[str, float]]:
        loss = info_nce(network.represent(sampler.wide(BATCH, True)[0].to(best_device())))
        return loss, {"info_nce": loss.item()}

    return lesson


def pose_lesson(network: PaperNetwork, sampler: Sampler) -> Lesson:
    def lesson(_: float) -> tuple[torch.Tensor, dict[str, float]]:
        loss, error = network.loss(*(t.to(best_device()) for t in sampler.wide(BATCH, False)))
        return loss, _errors(error)

    return lesson


def train_close(
    scene: Scene, layouts: list[Layout], run: Run, samples: int, report: Report
) -> None:
    torch.manual_seed(run.seed)
    network, device = CloseNetwork(), best_device()
    sampler = _sampler(scene, layouts, run)

    def lesson(_: float) -> tuple[torch.Tensor, dict[str, float]]:
        pictures, sought, offsets, seen = (t.to(device) for t in sampler.close(BATCH))
        answers = network(pictures)[torch.arange(BATCH), sought]
        there = seen > 0
        error, deviation = (answers[:, :3] - offsets)[there], answers[there, 3:6]
        # The offsets learn by a loss that outliers cannot swamp, and the deviations by the
        # likelihood of Student's t with 20 degrees of freedom, which is nearly Gaussian.
        miss = (error.abs() / deviation.detach()).mean()
        spread = (
            deviation.log() + torch.log1p((error.detach() / deviation) ** 2 / 20) * 10.5
        ).mean()
        loss = miss + spread + functional.binary_cross_entropy(answers[:, 6], seen)
        well_aimed = (offsets[there].abs() < torch.tensor(WELL_AIMED, device=device)).all(1)
        return loss, _errors(error[well_aimed])

    fit(network, lesson, run, samples, report)
    run.export(network, sampler.close(8)[0], CloseManifest(**_facts(scene, run, samples)))


# Each network's trainer, and the samples that it usually gets.
NETWORKS = {WIDE: (train_wide, 150_000), CLOSE: (train_close, 480_000)}


def _sampler(scene: Scene, layouts: list[Layout], run: Run) -> Sampler:
    checkpoint = run.restore()
    rng = np.random.default_rng([run.seed, checkpoint["samples"] if checkpoint else 0])
    return Sampler(scene, layouts, rng)


def _errors(error: torch.Tensor) -> dict[str, float]:
    return {
        "error_mm": 1000 * error[:, :2].norm(dim=1).mean().item(),
        "error_deg": error[:, 2].abs().mean().rad2deg().item(),
    }


def _facts(scene: Scene, run: Run, samples: int) -> dict[str, Any]:
    placement = scene.placement
    seen = {"camera": scene.camera, "part": scene.part}
    return run.provenance(samples) | seen | {"centre": placement.centre, "spread": placement.spread}


def fit(network: nn.Module, lesson: Lesson, run: Run, samples: int, report: Report) -> None:
    network.to(best_device(), memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.02, fused=True)
    done = 0
    if checkpoint := run.restore():
        network.load_state_dict(checkpoint["network"])
        optimiser.load_state_dict(checkpoint["optimiser"])
        done = checkpoint["samples"]

    def state() -> dict[str, Any]:
        return {
            "network": network.state_dict(),
            "optimiser": optimiser.state_dict(),
            "samples": done,
        }

    with run.checkpoints(state) as save_if_due, run.curves(done) as curves:
        while done < samples:
            share = done / samples
            warmth = min(1.0, (done + BATCH) / (50 * BATCH))
            optimiser.param_groups[0]["lr"] = _LEARNING_RATE * min(warmth, (1 - share) / 0.8)
            if share > 0.9:
                # The last steps see the statistics that the exported graph will have.
                network.eval()
            loss, figures = lesson(share)
            optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            done += BATCH
            if done % (20 * BATCH) == 0 or done >= samples:
                for name, value in figures.items():
                    curves.add_scalar(name, value, done)
                report(done, samples, ", ".join(f"{k} {v:.2f}" for k, v in figures.items()))
                save_if_due()
