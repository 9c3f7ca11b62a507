"""`pegwright eval`."""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

import typer

from pegwright.cli import run_options as options
from pegwright.cli.outputs import Force, check_free, write_file
from pegwright.cli.tree_options import Assignments, MainTree, Plugins
from pegwright.errors import printable
from pegwright.runs import Evaluation, run_episodes, summarise
from pegwright.runs.evaluation import PUBLISHED_SEED
from pegwright.runs.goal import goal_rule

_SEEDS_SHOWN = 8

Out = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Save every episode as JSON, for `pegwright report`."),
]


def command(
    tree: options.TreeName,
    scene: options.SceneName = "camera",
    episodes: options.Episodes = 100,
    seed: options.FirstSeed = PUBLISHED_SEED,
    engine: options.Engine = "bullet",
    plugins: Plugins = None,
    models: options.Models = None,
    assignments: Assignments = None,
    main: MainTree = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
    out: Out = None,
    force: Force = False,
    as_json: options.Json = False,
) -> None:
    """Run a tree for many episodes, on all cores. Exits 0 whatever the rate."""
    experiment = options.experiment(tree, scene, engine, plugins, models, assignments, main)
    if out:
        check_free(out, force)
    with options.prints_to_stderr(as_json), ExitStack() as stack:
        runner = options.checked(experiment)
        files = (tree, scene, models, *experiment.plugins)
        cluster = stack.enter_context(options.cluster(ray, workers, *files))
        ran = stack.enter_context(closing(run_episodes(runner, episodes, seed, cluster or workers)))
        running = options.with_progress(ran, episodes, "Episodes")
        if out:
            from pegwright.runs.results import Results

            results = Results.of(runner, running)
            write_file(out, results.model_dump_json(), force)
        result = summarise(results.episodes if out else running)
    if as_json:
        options.print_json(result)
    else:
        options.print_models(result.models, models)
        _print_table(result)
        if result.false_successes:
            print(goal_rule(len(runner.scene.kit)))


def _print_table(result: Evaluation) -> None:
    low, high = result.ci95
    missing = "; ".join(result.shortfalls)
    rows = {
        "Success": f"{result.success_rate:.1%} of {result.episodes} "
        f"(95% interval {low:.1%} to {high:.1%})",
        "At the first try": f"{result.first_try_rate:.1%}",
        "False successes": f"{result.false_successes}{missing and f': {missing}'}",
        "Cycle time, median": _seconds(result.cycle_time_s),
        "Insertion time, median": _seconds(result.insert_time_s),
        "Peak force, mean": f"{result.peak_force_n:.1f} N",
        "Penetration, 95th percentile": f"{result.penetration_mm:.3f} mm",
    }
    for cause, seeds in result.failures.items():
        shown = ", ".join(map(str, seeds[:_SEEDS_SHOWN])) + ", ..." * (len(seeds) > _SEEDS_SHOWN)
        rows[f"Failed: {cause}"] = f"{len(seeds)}, at --seed {shown}"
    for name, value in rows.items():
        print(printable(f"{name:<30} {value}"))


def _seconds(value: float | None) -> str:
    return "none" if value is None else f"{value:.2f} s"
