"""`pegwright reproduce`."""

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from pegwright.cli import run_options as options
from pegwright.cli import train
from pegwright.errors import InputError, missing_extra, quoted
from pegwright.runs import run_episodes
from pegwright.training.reproduction.experiments import EXPERIMENTS, Comparison
from pegwright.training.reproduction.figures import Terms
from pegwright.training.reproduction.folder import SCENE, Folder

# On one core, roughly. Contact slows training, and an episode that fails takes longer.
_SAMPLES_A_SECOND, _SECONDS_AN_EPISODE = 2000, 0.9


def command(
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The folder for models, evaluations and the page."),
    ] = None,
    budget: Annotated[
        int, typer.Option(min=1, max=10**12, help="Samples for each policy.")
    ] = 3_000_000,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help=f"Of {', '.join(EXPERIMENTS)}. May be repeated.  [default: all]"
        ),
    ] = None,
    just_list: Annotated[
        bool, typer.Option("--list", help="List the experiments and their cost, and run nothing.")
    ] = False,
    episodes: options.Episodes = 1000,
    seed: options.TrainingSeed = 0,
    cells: Annotated[
        int | None,
        typer.Option(min=2, max=65_536, help="Changes the batch.  [default: each recipe's]"),
    ] = None,
    workers: options.Workers = None,
) -> None:
    """Run the experiments of Liu et al. (2024) into DIR. The same command goes on after Ctrl-C."""
    chosen = _chosen(only)
    if just_list:
        _print_costs(chosen, budget, episodes)
        return
    if out is None:
        raise InputError("Give --out DIR, or --list to see what would be run.")
    folder = Folder(out, Terms(budget=budget, seed=seed, cells=cells))
    _check_models(chosen.values(), folder)
    with missing_extra("train"):
        from pegwright.training.reproduction.page import write_page
    folder.begin()
    for comparison in chosen.values():
        print(comparison.title, flush=True)
        _run(comparison, folder, episodes, workers)
        page = write_page(folder)
    print(f"Wrote {page}")


def _chosen(only: list[str] | None) -> dict[str, Comparison]:
    names = [name.strip().lower() for words in only or EXPERIMENTS for name in words.split(",")]
    for name in names:
        if name not in EXPERIMENTS:
            raise InputError(
                f"There is no experiment {quoted(name)}. Choose from {', '.join(EXPERIMENTS)}."
            )
    return {name: EXPERIMENTS[name] for name in names}


def _check_models(comparisons: Iterable[Comparison], folder: Folder) -> None:
    """A model that was trained again would not be the one that the earlier rows measured."""
    for row in (row for comparison in comparisons for row in comparison.rows):
        if not folder.has(row.trial) and (lost := folder.lost_models(row.trial)):
            raise InputError(
                f"The row {quoted(row.label)} shares {lost[0]} with earlier rows, but it is gone. "
                "Put it back, leave the experiment out with --only, or choose another --out."
            )


def _run(comparison: Comparison, folder: Folder, episodes: int, workers: int | None) -> None:
    terms = folder.figures.terms
    for row in comparison.rows:
        if folder.has(row.trial, episodes):
            continue
        if lost := folder.lost_models(row.trial):
            print(f"{row.label}: keeps its fewer episodes, since {lost[0]} is gone.", flush=True)
            continue
        for training in row.trial.trainings:
            # Of a finished run, this checks that its recipe has not changed since.
            train.command(
                training.policy,
                folder.models(training.recipe),
                SCENE,
                terms.seed,
                samples=terms.budget,
                cells=terms.cells,
                recipe=training.recipe,
                workers=workers,
            )
        runner = folder.runner(row.trial)
        with closing(run_episodes(runner, episodes, workers=workers)) as ran:
            folder.save(row.trial, runner, options.with_progress(ran, episodes, row.label))


def _print_costs(chosen: dict[str, Comparison], budget: int, episodes: int) -> None:
    def cost(comparisons: Iterable[Comparison]) -> str:
        trials = {row.trial for comparison in comparisons for row in comparison.rows}
        runs = len({training for trial in trials for training in trial.trainings})
        samples, ran = runs * budget, len(trials) * episodes
        hours = (samples / _SAMPLES_A_SECOND + ran * _SECONDS_AN_EPISODE) / 3600
        return f"{runs:>4} {samples:>12,} {ran:>9,} {hours:>10.1f}"

    print(f"{'Name':<9} Runs {'Samples':>12} {'Episodes':>9} Core hours")
    for name, comparison in chosen.items():
        print(f"{name:<9} {cost([comparison])}  {comparison.title}")
    print(f"{'together':<9} {cost(chosen.values())}  Shared runs count once. Hours are a guess.")
