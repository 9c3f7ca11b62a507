"""`pegwright train`."""

import inspect
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from pegwright.cli import run_options as options
from pegwright.cli.pictures import Layouts, Out, render
from pegwright.cli.tree_options import Plugins
from pegwright.errors import InputError, missing_extra, quoted
from pegwright.runs.workers import available_cores
from pegwright.sim.scene_file import load_scene
from pegwright.training.photographs import layouts_from, read_labels
from pegwright.training.pictures import LAYOUTS
from pegwright.training.recipes.lesson import lesson_of
from pegwright.training.recipes.recipe_file import load_recipe
from pegwright.training.task import Task
from pegwright.training.task_checks import check_batch
from pegwright.training.tasks import TASKS, known_tasks, unknown_task


def command(
    what: Annotated[
        str,
        typer.Argument(
            help="pick, align, insert, policies (all three), locate, or a plug-in's task."
        ),
    ],
    out: Out,
    scene: options.SceneName = "camera",
    seed: options.TrainingSeed = 0,
    samples: Annotated[
        int | None, typer.Option(min=1, help="For each network.  [default: what each one needs]")
    ] = None,
    cells: Annotated[
        int | None,
        typer.Option(
            min=2,
            max=65_536,
            help="How many cells a policy learns from at once.  [default: 160, or the recipe's]",
        ),
    ] = None,
    recipe: Annotated[
        str | None,
        typer.Option(
            "--recipe", metavar="RECIPE", help="A recipe file, or a shipped one such as paper."
        ),
    ] = None,
    layouts: Layouts = LAYOUTS,
    pictures: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Train `locate` on these pictures and their CSV of poses."
        ),
    ] = None,
    plugins: Plugins = None,
    origin: Annotated[
        str | None,
        typer.Option(
            "--from", metavar="MODEL", help="Fine-tune this shipped model, or a model's folder."
        ),
    ] = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
) -> None:
    """Train models into DIR. After Ctrl-C, the same command goes on from where it stopped."""
    plugins = plugins or []
    if recipe is not None and plugins:
        raise InputError("A recipe changes the shipped tasks, not a plug-in's. Leave one out.")
    tasks = _tasks_named(what, plugins) if recipe is None else _tasks_of(recipe, what, samples)
    widths = {name: cells or task.budget.cells for name, task in tasks.items()}
    for name, task in tasks.items():
        check_batch(task, widths[name])
    if pictures and tasks:
        raise InputError(f"--pictures is for training locate, not {what}.")
    if origin is not None and len(tasks) != 1:
        raise InputError(f"--from is for training one policy, such as insert, not {what}.")
    loaded, cores = load_scene(scene), available_cores()
    cores = min(workers or cores, cores) if ray else workers or cores
    with missing_extra("train"):
        import torch

        from pegwright.training import locate, ppo
        from pegwright.training.files import Run
        from pegwright.training.fine_tuning import Origin
    torch.set_num_threads(cores)
    start = None if origin is None else Origin(origin, tasks[what])

    def plan(name: str, target: str, settings: list[tuple[str, object]]) -> Run:
        words = ["pegwright", "train", target, "--scene", scene, "--seed", str(seed)]
        for option, value in settings:
            words += [f"--{option}", str(value)] if value else []
        inputs = loaded.model_dump_json() + (start.model.sha256 if start else "")
        if name in tasks and (lesson := lesson_of(tasks[name])):
            inputs += lesson.model_dump_json()
        elif name in tasks and name not in TASKS:
            inputs += Path(inspect.getfile(tasks[name])).read_bytes().decode(errors="replace")
        return Run(name, out, scene, seed, shlex.join([*words, "--out", "DIR"]), inputs)

    counts = {name: samples or task.budget.samples for name, task in tasks.items()}
    if tasks:
        more = [*(("plugin", plugin) for plugin in plugins), ("from", origin), ("recipe", recipe)]
        runs = [
            plan(name, name, [("samples", counts[name]), ("cells", widths[name]), *more])
            for name in tasks
        ]
    else:
        source = ("pictures", pictures) if pictures else ("layouts", layouts)
        runs = [plan(name, what, [("samples", samples), source]) for name in locate.NETWORKS]
    unfinished = [run for run in runs if not run.is_finished()]
    with options.cluster(ray if unfinished else None, workers, *plugins) as cluster:
        if pictures and unfinished:
            labels = read_labels(pictures, loaded)
            read = layouts_from(labels, loaded)
            shown = list(options.with_progress(read, len(labels), "Pictures"))
        elif not tasks and unfinished:
            shown = render(out, scene, layouts, seed, cluster or cores)
        for run in unfinished:
            with training_progress(run.name, run.work) as report:
                if tasks:
                    sizes = counts[run.name], widths[run.name]
                    job = (tasks[run.name], loaded, run, *sizes, cores, report)
                    ppo.train_policy(*job, origin=start, cluster=cluster, plugins=plugins)
                else:
                    train, usual = locate.NETWORKS[run.name]
                    train(loaded, shown, run, samples or usual, report)
    for run in runs:
        print(f"{'Saved' if run in unfinished else 'Already trained:'} {run.model}")
    print(f"Use with --models {shlex.quote(str(out))}")


def _tasks_named(what: str, plugins: list[Path]) -> dict[str, type[Task]]:
    """None for the estimator."""
    known = known_tasks(plugins)
    choices = {name: {name: task} for name, task in known.items()} | {
        "policies": TASKS,
        "locate": {},
    }
    if what not in choices:
        raise unknown_task(what, choices)
    return choices[what]


def _tasks_of(recipe: str, what: str, samples: int | None) -> dict[str, type[Task]]:
    lessons = load_recipe(recipe)
    chain = [name for name in TASKS if name in lessons]
    choices = {name: [name] for name in lessons} | ({"policies": chain} if chain else {})
    if what not in choices:
        raise InputError(
            f"The recipe {recipe} does not train {quoted(what)}. "
            f"Choose one of {', '.join(choices)}."
        )
    return {name: lessons[name].task(samples) for name in choices[what]}


@contextmanager
def training_progress(name: str, work: Path) -> Iterator[Callable[[int, int, str], None]]:
    print(f"Training {name}. Curves: tensorboard --logdir {shlex.quote(str(work))}", flush=True)
    tenths = 0
    try:
        with options.progress_bar() as bar:
            task = bar.add_task(name, total=None, note="")

            def report(done: int, total: int, note: str) -> None:
                nonlocal tenths
                bar.update(task, completed=min(done, total), total=total, note=note)
                if not bar.console.is_terminal and 10 * done // total > tenths:  # as in a log file
                    tenths = 10 * done // total
                    print(f"{name}: {done:,} of {total:,} samples, {note}", file=sys.stderr)

            yield report
    except KeyboardInterrupt:
        print("Stopped. Run the same command to go on from here.", file=sys.stderr)
        raise
