"""Times each feature as a command and from Python, on an input and on one ten times as large."""

import compileall
import multiprocessing
import os
import pty
import resource
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

import typer
from speed_features import FEATURES, Feature
from tables import print_table, publish

import pegwright

HEADINGS = ("Feature", "Input", "Command, s", "MB", "Silent, s", "Python, s", "MB", "Growth")
MOST_RUNS, ENOUGH_SECONDS = 5, 0.4
MB = 2**20 if sys.platform == "darwin" else 2**10  # of ru_maxrss
Sizes = tuple[float, ...]


class Cost(NamedTuple):
    clock: float
    cpu: float
    megabytes: float
    silence: float = 0.0  # the longest time with nothing written to the terminal


def cost_of_command(feature: Feature, size: float) -> Cost:
    """On a terminal, so that progress shows as it does for a user."""
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "pegwright", *feature.words(size)]
    shown, began = b"", time.perf_counter()
    last, silence = began, 0.0
    process = subprocess.Popen(command, stdout=terminal, stderr=terminal)
    os.close(terminal)
    with suppress(OSError):  # how Linux tells that the terminal's other end has closed
        while text := os.read(screen, 65536):
            shown, now = shown[-2000:] + text, time.perf_counter()
            silence, last = max(silence, now - last), now
            if feature.ready and feature.ready.encode() in shown:
                os.kill(process.pid, signal.SIGKILL)
                break
    _, status, usage = os.wait4(process.pid, 0)
    ended, process.returncode = time.perf_counter(), os.waitstatus_to_exitcode(status)
    os.close(screen)
    if process.returncode != (-signal.SIGKILL if feature.ready else 0):
        sys.exit(f"{' '.join(command)} failed:\n{shown.decode(errors='replace')}")
    cpu = usage.ru_utime + usage.ru_stime
    return Cost(ended - began, cpu, usage.ru_maxrss / MB, max(silence, ended - last))


def cost_of_call(feature: Feature, size: float) -> Cost:
    call = feature.prepared(size)
    clock, cpu = time.perf_counter(), time.process_time()
    call()
    clock, cpu = time.perf_counter() - clock, time.process_time() - cpu
    return Cost(clock, cpu, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MB)


def typical(measure: Callable[[], Cost], inputs: Path) -> Cost:
    """Quick work is repeated. Each run has an empty folder of its own, inside `inputs`."""
    costs: list[Cost] = []
    while len(costs) < MOST_RUNS and sum(cost.cpu for cost in costs) < ENOUGH_SECONDS:
        os.chdir(tempfile.mkdtemp(dir=inputs))
        costs.append(measure())
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def costs_in_python(name: str, sizes: Sizes, inputs: Path) -> list[Cost]:
    """The first call pays for imports and caches, and is left out."""
    call = partial(cost_of_call, FEATURES[name])
    return [typical(partial(call, size), inputs) for size in (sizes[0], *sizes)][1:]


def write_inputs(name: str, sizes: Sizes, inputs: Path) -> None:
    os.chdir(inputs)
    for size in sizes:
        FEATURES[name].inputs(size)


def own_process() -> ProcessPoolExecutor:
    """A child's peak memory starts at its parent's, so this one leaves all work to others."""
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _silence)


def _silence() -> None:
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def row(name: str, sizes: Sizes, inputs: Path, by_cpu: bool) -> list[str]:
    def seconds(costs: list[Cost]) -> list[float]:
        return [cost.cpu if by_cpu else cost.clock for cost in costs]

    def cells(costs: list[Cost]) -> list[str]:
        times = (f"{spent:.{1 + (spent < 3) + (spent < 0.1)}f}" for spent in seconds(costs))
        return [" → ".join(times), f"{costs[-1].megabytes:.0f}" if costs else ""]

    feature, commands, calls = FEATURES[name], [], []
    if feature.command:
        commands = [typical(partial(cost_of_command, feature, n), inputs) for n in sizes]
    if feature.in_python:
        with own_process() as process:
            calls = process.submit(costs_in_python, name, sizes, inputs).result()
    times = seconds(calls or commands)
    return [
        f"`{name}`",
        feature.unit.format(" → ".join(f"{size:,}" for size in sizes)),
        *cells(commands),
        f"{max(cost.silence for cost in commands):.1f}" if commands else "",
        *cells(calls),
        f"{times[1] / times[0]:.1f}×" if times[1:] else "",
    ]


def main(
    names: Annotated[list[str] | None, typer.Argument(help=", ".join(FEATURES))] = None,
    cpu: Annotated[bool, typer.Option(help="Count processor time, for a busy machine.")] = False,
    size: Annotated[
        int | None,
        typer.Option(min=1, help="The named rows' smaller input, in place of the usual."),
    ] = None,
) -> None:
    """Times the named features. With no names and no --cpu, it writes docs/benchmark.md's table."""
    if unknown := set(names or ()) - set(FEATURES):
        raise typer.BadParameter(f"{', '.join(unknown)}. Choose from {', '.join(FEATURES)}.")
    if size and not names:
        raise typer.BadParameter("--size needs the names of rows, since their units differ.")
    chosen = {n: (size, 10 * size) if size else FEATURES[n].sizes for n in names or FEATURES}
    compileall.compile_dir(Path(pegwright.__file__).parent, quiet=1)  # as pip does
    with tempfile.TemporaryDirectory() as folder:
        with own_process() as process:
            for name, sizes in chosen.items():
                process.submit(write_inputs, name, sizes, Path(folder)).result()
        text = print_table(HEADINGS, (row(*each, Path(folder), cpu) for each in chosen.items()))
    if not (names or cpu):
        publish(text, "benchmark.md", "speed")


if __name__ == "__main__":
    typer.run(main)
