"""`pegwright train-contact`."""

import shlex
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from pegwright.cli import run_options as options
from pegwright.cli.training_options import command_line, loading, resumable
from pegwright.errors import InputError
from pegwright.models import load_model
from pegwright.perception.contact import features
from pegwright.perception.contact.recognisers import ContactManifest, Recogniser, TrainedRecogniser
from pegwright.perception.contact.whitney import WhitneyRecogniser
from pegwright.runs.evaluation import PUBLISHED_SEED
from pegwright.training.contact.gathering import training_seeds
from pegwright.training.scenes import scene_of_one_part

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

    After Ctrl-C, the same command goes on from where it stopped.
    """
    loaded, seeds = scene_of_one_part(scene), training_seeds(seed, probes, insertions)
    if max(seeds) >= PUBLISHED_SEED:
        raise InputError(
            f"These episodes would reach seed {max(seeds):,}, and those from {PUBLISHED_SEED:,} "
            "are kept for evaluation. Give a lower --seed."
        )
    with loading("strategies"):
        from threadpoolctl import threadpool_limits  # type: ignore[import-untyped, unused-ignore]

        from pegwright.training.contact.comparison import compare
        from pegwright.training.contact.data_set import DataSet
        from pegwright.training.contact.graphs import memory_of
        from pegwright.training.contact.methods import METHODS, Examples
        from pegwright.training.onnx_models import check_model_folder, save_graph
    line = command_line(
        "train-contact", scene=scene, seed=seed, probes=probes, insertions=insertions
    )
    for name in METHODS:
        check_model_folder(out / name, ContactManifest, line)

    data = DataSet(loaded, out / "training" / "contact")
    test_seeds = range(PUBLISHED_SEED, PUBLISHED_SEED + tests)
    recognisers: dict[str, tuple[Recogniser, float]] = {}
    recognisers["whitney"] = WhitneyRecogniser.of(loaded.part), 0.0
    with resumable(), threadpool_limits(workers):
        gathering = data.episodes([*seeds, *test_seeds], workers)
        episodes = list(options.with_progress(gathering, len(seeds) + tests, "Episodes"))
        examples = Examples.of(episodes[: len(seeds)], loaded.part)
        for name, fit in options.with_progress(METHODS.items(), len(METHODS), "Recognisers"):
            key = f"{name}-{seed}-{probes}-{insertions}"
            graph, seconds = data.fitted(key, partial(fit, examples, seed))
            manifest = ContactManifest(
                command=line,
                scene=scene,
                seed=seed,
                samples=len(examples.labels),
                features=features.VERSION,
                memory=memory_of(graph),
            )
            save_graph(graph, manifest, out / name)
            model = load_model(out / name, ContactManifest)
            recognisers[name] = TrainedRecogniser(model, loaded.part), seconds

        tested = dict(zip(test_seeds, episodes[len(seeds) :], strict=True))
        each = options.with_progress(recognisers.items(), len(recognisers), "Comparing")
        comparison = compare(each, tested)
    if as_json:
        options.print_json(comparison)
        return
    print(
        f"Trained on {len(examples.labels):,} readings. Tested on {comparison.readings:,} others."
    )
    print("Figures are percentages, and those under a state are its recall.\n")
    print(comparison.table())
    print(f"\nUse with --models {shlex.quote(str(out))}")
