"""`pegwright train`."""

import inspect
import shlex
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from pegwright.cli import run_options as options
from pegwright.cli.pictures import render
from pegwright.cli.training_options import (
    MOST_SAMPLES,
    Layouts,
    Out,
    carry_out,
    command_line,
    loading,
    unfinished,
)
from pegwright.cli.tree_options import Plugins
from pegwright.errors import InputError, quoted
from pegwright.runs.workers import available_cores
from pegwright.training import photographs
from pegwright.training.pictures import LAYOUTS
from pegwright.training.recipes.lesson import lesson_of
from pegwright.training.recipes.recipe_file import load_recipe
from pegwright.training.scenes import scene_of_one_part
from pegwright.training.task import Task
from pegwright.training.task_checks import check_batch
from pegwright.training.tasks import TASKS, known_tasks, unknown_task

Tasks = dict[str, type[Task]]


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
        int | None,
        typer.Option(
            min=1, max=MOST_SAMPLES, help="For each network.  [default: what each one needs]"
        ),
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
    for option, is_misplaced, purpose in [
        ("--pictures", pictures and tasks, "locate"),
        ("--layouts", layouts != LAYOUTS and (tasks or pictures), "locate on rendered pictures"),
        ("--cells", cells and not tasks, "a policy"),
        ("--from", origin is not None and len(tasks) != 1, "one policy, such as insert"),
    ]:
        if is_misplaced:
            raise InputError(f"{option} is only for training {purpose}. Leave it out.")
    terms = _Terms(out, scene, seed, samples, workers, ray)
    if tasks:
        _train_policies(terms, tasks, cells, plugins, origin, recipe)
    else:
        _train_estimator(terms, layouts, pictures)
    print(f"Use with --models {shlex.quote(str(out))}")


@dataclass(frozen=True)
class _Terms:
    """The options that policies and the estimator have in common."""

    out: Path
    scene: str
    seed: int
    samples: int | None
    workers: int | None
    ray: str | None

    @property
    def cores(self) -> int:
        """Of this machine. More threads than it has would only wait for each other."""
        return min(self.workers or available_cores(), available_cores())


def _train_policies(
    terms: _Terms,
    tasks: Tasks,
    cells: int | None,
    plugins: list[Path],
    origin: str | None,
    recipe: str | None,
) -> None:
    scene = scene_of_one_part(terms.scene)
    for task in tasks.values():
        check_batch(task, cells or task.budget.cells)
    with loading("train"):
        from pegwright.training.files import Run
        from pegwright.training.fine_tuning import Origin
        from pegwright.training.ppo import train_policy

    jobs = {}
    for name, task in tasks.items():
        start = None if origin is None else Origin(origin, task)
        size = {
            "samples": terms.samples or task.budget.samples,
            "cells": cells or task.budget.cells,
        }
        files = {"plugin": plugins, "from": origin, "recipe": recipe}
        line = command_line("train", name, scene=terms.scene, seed=terms.seed, **size, **files)
        inputs = scene.model_dump_json() + (start.model.sha256 if start else "") + _source_of(task)
        run = Run(name, terms.out, terms.scene, terms.seed, line, inputs)
        job = task, scene, run, size["samples"], size["cells"], terms.cores
        jobs[run] = partial(train_policy, *job, origin=start, plugins=plugins)
    if runs := unfinished(jobs):
        with options.cluster(terms.ray, terms.workers, *plugins) as cluster:
            for run in runs:
                carry_out(run, partial(jobs[run], cluster=cluster), terms.cores)


def _train_estimator(terms: _Terms, layouts: int, pictures: Path | None) -> None:
    scene = scene_of_one_part(terms.scene)
    labels = photographs.read_labels(pictures, scene) if pictures else {}
    with loading("train"):
        from pegwright.training.files import Run
        from pegwright.training.locate import NETWORKS

    common = {"scene": terms.scene, "seed": terms.seed, "samples": terms.samples}
    source = {"pictures": pictures} if pictures else {"layouts": layouts}
    line = command_line("train", "locate", **common, **source)
    inputs = scene.model_dump_json() + (photographs.digest(labels) if labels else "")
    runs = unfinished([Run(n, terms.out, terms.scene, terms.seed, line, inputs) for n in NETWORKS])
    if not runs:
        return
    if labels:
        read = photographs.layouts_from(labels, scene)
        shown = list(options.with_progress(read, len(labels), "Pictures"))
    else:
        with options.cluster(terms.ray, terms.workers) as cluster:
            shown = render(terms.out, scene, layouts, terms.seed, cluster or terms.cores)
    for run in runs:
        train, usual = NETWORKS[run.name]
        carry_out(run, partial(train, scene, shown, run, terms.samples or usual), terms.cores)


def _source_of(task: type[Task]) -> str:
    """What a user may have changed since a run began."""
    if lesson := lesson_of(task):
        return lesson.model_dump_json()
    if task.name in TASKS:
        return ""
    return Path(inspect.getfile(task)).read_bytes().decode(errors="replace")


def _tasks_named(what: str, plugins: list[Path]) -> Tasks:
    """None for the estimator."""
    known = known_tasks(plugins)
    choices = {name: {name: task} for name, task in known.items()} | {
        "policies": TASKS,
        "locate": {},
    }
    if what not in choices:
        raise unknown_task(what, choices)
    return choices[what]


def _tasks_of(recipe: str, what: str, samples: int | None) -> Tasks:
    lessons = load_recipe(recipe)
    chain = [name for name in TASKS if name in lessons]
    choices = {name: [name] for name in lessons} | ({"policies": chain} if chain else {})
    if what not in choices:
        raise InputError(
            f"The recipe {recipe} does not train {quoted(what)}. "
            f"Choose one of {', '.join(choices)}."
        )
    return {name: lessons[name].task(samples) for name in choices[what]}
