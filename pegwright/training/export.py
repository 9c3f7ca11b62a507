"""Makes an ordinary model of a policy that was trained on a task's Gymnasium environment."""

import copy
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import nn

from pegwright.errors import InputError, quoted
from pegwright.skills.interface import PolicyManifest
from pegwright.training.networks import Hand, Squash
from pegwright.training.task import Task
from pegwright.training.tasks import find_task
from pegwright.training.torch_models import save_network

_EXAMPLES = 16


def export_policy(
    network: nn.Module,
    task: str | type[Task],
    folder: str | Path,
    *,
    plugins: Sequence[str | Path] = (),
    command: str | None = None,
    scene: str = "paper",
    seed: int = 0,
    samples: int = 0,
) -> Path:
    """`network` maps a batch of the environment's observations to its actions, without chance.

    The scaling and clipping go inside the graph. The last four arguments are the manifest's record
    of the training; `command` is by default the one that is running.
    """
    kind, network = find_task(task, plugins), copy.deepcopy(network).cpu().float().eval()
    if command is None:
        command = shlex.join(["python", Path(sys.argv[0]).name, *sys.argv[1:]])
    manifest = PolicyManifest(
        command=command, scene=scene, seed=seed, samples=samples, interface=kind.interface
    )
    squash, hand = Squash(kind), Hand(kind)
    examples = torch.zeros(_EXAMPLES, *manifest.shapes()[0])
    chance = torch.Generator().manual_seed(0)
    for column, gain in zip(squash.columns, squash.gains, strict=True):
        examples[..., column] = torch.randn(examples.shape[:2], generator=chance) / gain
    _check(network, squash(examples), hand.size, kind.name)
    save_network(nn.Sequential(squash, network, hand), examples, manifest, Path(folder))
    return Path(folder)


@torch.no_grad()
def _check(network: nn.Module, seen: torch.Tensor, size: int, name: str) -> None:
    needs = f"A policy for {name} maps (batch, {seen.shape[1]}) to (batch, {size})"
    try:
        actions = network(seen)
    except RuntimeError as error:
        raise InputError(f"{needs}, and this network cannot take that: {error}") from error
    if not isinstance(actions, torch.Tensor):
        raise InputError(f"{needs}, and this network gives {quoted(type(actions))}, not a tensor.")
    if actions.shape != (len(seen), size):
        raise InputError(f"{needs}, and this network gives {('batch', *actions.shape[1:])}.")
    if not (actions.isfinite().all() and torch.equal(actions, network(seen))):
        raise InputError("The network gives NaN or draws its actions. Export its finite mean.")
