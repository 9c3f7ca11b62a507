"""`pegwright train-contact`."""

import shlex
import time
from pathlib import Path
from typing import Annotated

import typer

from pegwright.cli import run_options as options
from pegwright.errors import InputError, missing_extra
from pegwright.models import load_model
from pegwright.perception.contact import features
from pegwright.perception.contact.recognisers import ContactManifest, Recogniser, TrainedRecogniser
from pegwright.perception.contact.whitney import WhitneyRecogniser
from pegwright.runs.evaluation import PUBLISHED_SEED
from pegwright.runs.workers import available_cores
from pegwright.sim.scene_file import load_scene
from pegwright.training.contact import data_set
from pegwright.training.contact.gathering import training_seeds

_MOST = 10_000  # episodes of a kind


def command(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for models and episodes.")],
    scene: options.SceneName = "paper",
    seed: options.TrainingSeed = 0,
    probes: Annotated[
        int, typer.Option(min=1, max=_MOST, help="Training episodes that rub, tilt and twist.")
    ] = 280,
    insertions: Annotated[
        int, typer.Option(min=0, max=_MOST, help="Training episodes that insert by the state.")
    ] = 90,
    tests: Annotated[
        int, typer.Option(min=1, max=_MOST, help="Episodes to compare on, of each kind in turn.")
    ] = 32,
    workers: options.Workers = None,
    as_json: options.Json = False,
) -> None:
    """Train the contact-state recognisers into DIR, and compare them on other episodes.

    Episodes are kept in DIR, so after Ctrl-C the same command does not simulate them again.
    """
    loaded, seeds = load_scene(scene), training_seeds(seed, probes, insertions)
    if max(seeds) >= PUBLISHED_SEED:
        raise InputError(
            f"These episodes would reach seed {max(seeds):,}, and those from {PUBLISHED_SEED:,} "
            "are kept for evaluation. Give a lower --seed."
        )
    with missing_extra("strategies"):
        from pegwright.training.contact import graphs
        from pegwright.training.contact.comparison import compare
        from pegwright.training.contact.methods import METHODS, Examples
        from pegwright.training.onnx_models import save_graph
    for name in METHODS:
        if (out / name).exists():
            raise InputError(
                f"{out / name} exists already. Choose another --out, or remove its contact-*."
            )

    test_seeds = range(PUBLISHED_SEED, PUBLISHED_SEED + tests)
    wanted, work = [*seeds, *test_seeds], out / "training" / "contact"
    gathering = data_set.episodes(loaded, work, wanted, workers or available_cores())
    episodes = list(options.with_progress(gathering, len(wanted), "Episodes"))
    examples = Examples.of(episodes[: len(seeds)], loaded.part)

    fitted = {}
    for name, fit in options.with_progress(METHODS.items(), len(METHODS), "Recognisers"):
        began = time.process_time()
        fitted[name] = fit(examples, seed), time.process_time() - began
    manifest = {
        "command": f"pegwright train-contact --scene {shlex.quote(scene)} --seed {seed} "
        f"--probes {probes} --insertions {insertions} --out DIR",
        "scene": scene,
        "seed": seed,
        "samples": len(examples.labels),
        "features": features.VERSION,
    }
    recognisers: dict[str, tuple[Recogniser, float]] = {}
    recognisers["whitney"] = WhitneyRecogniser.of(loaded.part), 0.0
    for name, (graph, seconds) in fitted.items():
        described = ContactManifest.model_validate(manifest | {"memory": graphs.memory_of(graph)})
        save_graph(graph, described, out / name)
        model = load_model(out / name, ContactManifest)
        recognisers[name] = TrainedRecogniser(model, loaded.part), seconds

    comparison = compare(recognisers, dict(zip(test_seeds, episodes[len(seeds) :], strict=True)))
    if as_json:
        options.print_json(comparison)
        return
    print(
        f"Trained on {len(examples.labels):,} readings. Tested on {comparison.readings:,} others."
    )
    print("Figures are percentages, and those under a state are its recall.\n")
    print(comparison.table())
    print(f"\nUse with --models {shlex.quote(str(out))}")
