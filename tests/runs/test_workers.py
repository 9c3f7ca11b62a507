"""The local pool. Its workers get built-in functions, since they cannot import a test."""

import multiprocessing
import subprocess
import sys
import time
from pathlib import Path

import pytest

from pegwright.runs.workers import WorkerLost, map_in_order, mapper

DIE = "__import__('os').kill(__import__('os').getpid(), 9)"


def test_results_keep_their_order():
    assert list(map_in_order(abs, range(-1100, 0), 2)) == list(range(1100, 0, -1))


def test_no_more_workers_start_than_there_are_jobs():
    results = map_in_order(abs, [-1, -2], 64)
    assert (next(results), len(multiprocessing.active_children())) == (1, 2)
    results.close()
    assert not multiprocessing.active_children()


def test_workers_are_kept_between_batches_and_are_two_a_core_at_most(monkeypatch):
    monkeypatch.setattr("pegwright.runs.workers.available_cores", lambda: 1)
    with mapper(eval, 1000, 1000, "{}") as map_jobs:
        pids = {pid for _ in range(3) for pid in map_jobs(["__import__('os').getpid()"] * 9)}
        assert len(multiprocessing.active_children()) == 2
    assert len(pids) <= 2


def test_the_job_of_a_killed_worker_runs_again_and_counts_once(tmp_path, capsys):
    jobs, mark = list(map(str, range(40))), f"__import__('pathlib').Path({str(tmp_path / 'x')!r})"
    jobs[7] = f"7 if {mark}.exists() else ({mark}.touch(), {DIE})"
    assert list(map_in_order(eval, jobs, 2)) == list(range(40))
    assert capsys.readouterr().err.count("A worker died") == 1


def test_a_job_that_always_kills_its_worker_is_named():
    with pytest.raises(WorkerLost, match=r"3 workers in a row died while running seed .*\(Killed"):
        list(map_in_order(eval, ["1", DIE, "3"], 2, "seed {}"))
    assert not multiprocessing.active_children()


def test_an_exception_comes_in_its_turn_and_ends_the_workers_at_once():
    began, sleep = time.monotonic(), "__import__('time').sleep({})"
    results = map_in_order(eval, [sleep.format(0.5), "1 / 0", sleep.format(600)], 2)
    assert next(results) is None
    with pytest.raises(ZeroDivisionError):
        next(results)
    assert time.monotonic() - began < 120
    assert not multiprocessing.active_children()


@pytest.mark.skipif(not Path("/proc").is_dir(), reason="It looks for processes in /proc.")
@pytest.mark.parametrize("end", ["exit()", DIE], ids=["exit", "kill"])
def test_no_worker_outlives_its_command(end):
    script = f"""
import multiprocessing, time
from pegwright.runs.workers import map_in_order
results = map_in_order(time.sleep, [0, 600, 600], 2)
next(results)
print(*[child.pid for child in multiprocessing.active_children()], flush=True)
{end}
"""
    # The workers share its output, so this returns only when they have closed it too.
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    workers = ended.stdout.decode().split()
    time.sleep(0.2)
    assert len(workers) == 2
    for pid in workers:
        try:
            assert "(zombie)" in Path(f"/proc/{pid}/status").read_text()
        except (FileNotFoundError, ProcessLookupError):
            continue
