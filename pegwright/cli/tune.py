"""`pegwright tune`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from pegwright.cli import run_options as options
from pegwright.cli.outputs import Force, check_free, write_file
from pegwright.cli.tree_options import Assignments, MainTree, Plugins
from pegwright.runs import Episode
from pegwright.runs.goal import goal_rule
from pegwright.runs.tuning.knobs import Knob, all_knobs
from pegwright.runs.tuning.search import Effort, Score, Search, Trial
from pegwright.runs.tuning.tuned_copy import TunedCopy

Out = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="The .yaml or .xml file to write.  [default: TREE-tuned, here]"
    ),
]
Ports = Annotated[
    list[str] | None,
    typer.Option(
        "--port",
        metavar="NODE[.PORT[=LOW..HIGH]]",
        help="Tune only this, such as SpiralInsert.pitch=0.5mm..2mm. Repeatable.",
    ),
]
List = Annotated[bool, typer.Option("--list", help="Only list the ports that --port can name.")]
Generations = Annotated[int, typer.Option(min=1, max=1000, help="Of the search.")]
Population = Annotated[int, typer.Option(min=4, max=1000, help="Candidates in a generation.")]
Episodes = Annotated[int, typer.Option(min=1, max=500, help="For each candidate.")]
HeldOut = Annotated[
    int, typer.Option(min=1, max=100_000, help="Seeds on which the result must beat the start.")
]
ForceWeight = Annotated[
    float, typer.Option(min=0, max=100, help="The seconds that a newton of peak force costs.")
]


def command(
    tree: options.TreeName,
    out: Out = None,
    scene: options.SceneName = "camera",
    ports: Ports = None,
    list_ports: List = False,
    generations: Generations = Effort.generations,
    population: Population = Effort.population,
    episodes: Episodes = Effort.episodes,
    held_out: HeldOut = Effort.held_out,
    force_weight: ForceWeight = 0.2,
    seed: options.TrainingSeed = 0,
    engine: options.Engine = "bullet",
    plugins: Plugins = None,
    models: options.Models = None,
    assignments: Assignments = None,
    main: MainTree = None,
    workers: options.Workers = None,
    force: Force = False,
) -> None:
    """Fit a tree's numeric ports to a scene by CMA-ES, and write a tuned copy of the tree.

    Ctrl-C ends the search early and keeps the best so far.
    """
    experiment = options.experiment(tree, scene, engine, plugins, models, assignments, main)
    plan = options.checked(experiment).plan
    if list_ports:
        _print_knobs(all_knobs(plan), ())
        return
    source = Path(plan.files[0])
    out = out or Path(f"{source.stem}-tuned{source.suffix}")
    check_free(out, force)
    trial = Trial(experiment, ports or ())
    copy = TunedCopy(trial.runner.plan, trial.knobs, out)
    effort = Effort(generations, population, episodes, held_out)
    search = Search(trial, effort, seed, force_weight, workers)
    scores, was_interrupted = _run(search, effort, len(trial.runner.scene.kit))

    values, verdict = search.best, "interrupted before the check on held-out seeds"
    if scores:
        before, after = scores
        verdict = f"{after.successes} of {held_out} held-out successes, from {before.successes}"
        if not after.beats(before):
            values, verdict = (), "nothing better was found, so the values are unchanged"
    _print_knobs(trial.knobs, search.best)
    if scores:
        _print_scores(*scores)
    note = f"Tuned to {Path(scene).name} on {engine}: {verdict}."
    print(note)
    write_file(out, copy.text(values, note), force)
    if was_interrupted:
        raise KeyboardInterrupt


def _run(search: Search, effort: Effort, parts: int) -> tuple[tuple[Score, Score] | None, bool]:
    """Returns the held-out scores, if the check came to its end, and whether Ctrl-C was pressed."""
    done, total, note = 0, effort.total, ""
    was_interrupted = has_explained = False

    def on_episode(episode: Episode) -> None:
        nonlocal done, has_explained
        done += 1
        report(done, total, note)
        if episode.false_success and not has_explained:
            has_explained = True
            _say(f"A false success: {episode.shortfall}. {goal_rule(parts)}")
            _say("Tuning serves only that goal, and counts a false success as the worst failure.")

    search.on_episode = on_episode
    with options.progress("Episodes") as report:
        try:
            search.run(lambda number, cost: _say(f"Generation {number}: lowest cost {cost:.2f} s"))
        except KeyboardInterrupt as stop:
            if not search.best:
                raise
            if type(stop) is not KeyboardInterrupt:  # a SIGTERM, whose sender will not wait
                return None, True
            was_interrupted = True
            _say("Checking the best so far. Ctrl-C again saves it unchecked.")
        total, note = done + 2 * effort.held_out, "held-out seeds"
        try:
            return search.check(), was_interrupted
        except KeyboardInterrupt:
            return None, True


def _say(line: str) -> None:
    print(line, file=sys.stderr)


def _print_knobs(knobs: Sequence[Knob], found: Sequence[str]) -> None:
    rows = [["Port", "Range", "Start", "Found" if found else "At"]]
    for index, knob in enumerate(knobs):
        span = f"{knob.spell(knob.low)} .. {knob.spell(knob.high)}" if knob.low < knob.high else ""
        start = "" if knob.start is None else knob.spell(knob.start)
        rows.append([knob.name, span, start, found[index] if found else Path(knob.where).name])
    _print_rows(rows)


def _print_scores(before: Score, after: Score) -> None:
    rows = [["Held out", "Successes", "Harmful", "Cycle, mean", "Peak force, mean", "Cost"]]
    for name, score in (("Start", before), ("Found", after)):
        counts = [f"{score.successes} of {score.episodes}", str(score.harmful)]
        means = [f"{score.cycle_time_s:.2f} s", f"{score.peak_force_n:.1f} N"]
        rows.append([name, *counts, *means, f"{score.cost:.2f} s"])
    _print_rows(rows)


def _print_rows(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    print()
