"""`pegwright train`."""

import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from pegwright.cli import run_options as options
from pegwright.cli.pictures import Layouts, Out, render
from pegwright.errors import InputError, missing_extra
from pegwright.runs.workers import available_cores
from pegwright.sim.scene_file import load_scene
from pegwright.training.photographs import layouts_from, read_labels
from pegwright.training.pictures import LAYOUTS
from pegwright.training.tasks import TASKS


def command(
    what: Annotated[
        str, typer.Argument(help="pick, align, insert, policies (all three) or locate.")
    ],
    out: Out,
    scene: options.SceneName = "camera",
    seed: options.TrainingSeed = 0,
    samples: Annotated[
        int | None, typer.Option(min=1, help="For each network.  [default: what each one needs]")
    ] = None,
    cells: Annotated[
        int, typer.Option(min=2, max=65_536, help="How many cells a policy learns from at once.")
    ] = 160,
    layouts: Layouts = LAYOUTS,
    pictures: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Train `locate` on these pictures and their CSV of poses."
        ),
    ] = None,
    workers: options.Workers = None,
) -> None:
    """Train models into DIR. After Ctrl-C, the same command goes on from where it stopped."""
    if what not in (*TASKS, "policies", "locate"):
        raise InputError(f"Cannot train '{what}'. Choose {', '.join(TASKS)}, policies or locate.")
    if pictures and what != "locate":
        raise InputError(f"--pictures is for training locate, not {what}.")
    loaded, cores = load_scene(scene), workers or available_cores()
    with missing_extra("train"):
        import torch

        from pegwright.training import locate, ppo
        from pegwright.training.files import Run
    torch.set_num_threads(cores)

    def plan(name: str, target: str, **settings: object) -> Run:
        words = ["pegwright", "train", target, "--scene", scene, "--seed", str(seed)]
        for option, value in settings.items():
            words += [f"--{option}", str(value)] if value else []
        return Run(
            name, out, scene, seed, shlex.join([*words, "--out", "DIR"]), loaded.model_dump_json()
        )

    if what == "locate":
        source = {"pictures": pictures} if pictures else {"layouts": layouts}
        runs = [plan(name, what, samples=samples, **source) for name in locate.NETWORKS]
    else:
        names = TASKS if what == "policies" else [what]
        counts = {name: samples or TASKS[name].budget.samples for name in names}
        runs = [plan(name, name, samples=count, cells=cells) for name, count in counts.items()]
    unfinished = [run for run in runs if not run.is_finished()]
    if pictures and unfinished:
        labels = read_labels(pictures, loaded)
        shown = list(options.with_progress(layouts_from(labels, loaded), len(labels), "Pictures"))
    elif what == "locate" and unfinished:
        shown = render(out, scene, layouts, seed, cores)
    for run in unfinished:
        with _progress(run.name, run.work) as report:
            if what == "locate":
                train, usual = locate.NETWORKS[run.name]
                train(loaded, shown, run, samples or usual, report)
            else:
                ppo.train_policy(
                    TASKS[run.name], loaded, run, counts[run.name], cells, cores, report
                )
    for run in runs:
        print(f"{'Saved' if run in unfinished else 'Already trained:'} {run.model}")
    print(f"Use with --models {shlex.quote(str(out))}")


@contextmanager
def _progress(name: str, work: Path) -> Iterator[Callable[[int, int, str], None]]:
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
