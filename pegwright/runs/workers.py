"""Spreads jobs over this machine's cores or a cluster's. Each job gives exactly one result."""

import os
import pickle
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from operator import length_hint
from typing import Any, Generic, Protocol, TypeVar

from pegwright.errors import InputError
from pegwright.worker import Greeting, LocalWorker, Reply, Worker

Job = TypeVar("Job")
Result = TypeVar("Result")

ATTEMPTS = 3
_JOBS_AHEAD = 16  # for each worker: how far results may run ahead of a slow one
_PATIENCE_S = 60
_MOST_FOR_A_CORE = 2  # more workers would only fill the memory


class WorkerLost(InputError):
    """Workers died again and again at the same thing."""


class Site(Protocol):
    """Where workers come from."""

    @property
    def size(self) -> int: ...

    def hire(self) -> Worker: ...

    def pack(self, work: Callable[[Any], Any]) -> bytes: ...


# A number of this machine's cores, None for all of them, or a cluster.
Workers = int | Site | None


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@dataclass(frozen=True)
class Cores:
    size: int

    def hire(self) -> Worker:
        return LocalWorker()

    def pack(self, work: Callable[[Any], Any]) -> bytes:
        return pickle.dumps(work)


def map_in_order(
    work: Callable[[Job], Result], jobs: Iterable[Job], workers: Workers, what: str = "job {}"
) -> Generator[Result, None, None]:
    """Like `map`. `what` names a job in messages."""
    with mapper(work, length_hint(jobs, sys.maxsize), workers, what) as map_jobs:
        yield from map_jobs(jobs)


@contextmanager
def mapper(
    work: Callable[[Job], Result], most_jobs: int, workers: Workers, what: str
) -> Iterator[Callable[[Iterable[Job]], Iterator[Result]]]:
    """Keeps its workers from one batch of jobs to the next. A lone local one is this process."""
    if isinstance(workers, int | None):
        cores = available_cores()
        workers = Cores(min(workers or cores, _MOST_FOR_A_CORE * cores))
    size = min(workers.size, most_jobs)
    if isinstance(workers, Cores) and size <= 1:
        yield partial(map, work)
    else:
        with closing(Pool(work, workers, size, what)) as pool:
            yield pool.map


@dataclass
class _Ticket:
    job: Any
    deaths: int = 0
    reply: Reply | None = None


class Pool(Generic[Job, Result]):
    """Each worker gets `work` once and holds one job at a time, so a death has one suspect."""

    def __init__(self, work: Callable[[Job], Result], site: Site, size: int, what: str) -> None:
        self._site, self._size, self._what = site, size, what
        self._greeting = pickle.dumps(Greeting(site.pack(work)))
        self._workers: set[Worker] = set()
        self._idle: deque[Worker] = deque()
        self._asked: dict[Future[bytes], tuple[Worker, _Ticket]] = {}
        self._waiting: deque[_Ticket] = deque()

    def map(self, jobs: Iterable[Job]) -> Iterator[Result]:
        """In order; so is a job's exception raised. Take all results before calling it again."""
        while len(self._workers) < self._size:
            self._hire()
        fresh, unreturned = map(_Ticket, jobs), deque[_Ticket]()
        while True:
            for ticket in islice(fresh, _JOBS_AHEAD * self._size - len(unreturned)):
                unreturned.append(ticket)
                self._waiting.append(ticket)
            if not unreturned:
                return
            while self._idle and self._waiting:
                ticket = self._waiting.popleft()
                self._ask(self._idle.popleft(), ticket, pickle.dumps(ticket.job))
            if reply := unreturned[0].reply:
                unreturned.popleft()
                yield reply.unpack()
            else:
                self._collect()

    def close(self) -> None:
        while self._workers:
            self._workers.pop().dismiss()

    def _hire(self, deaths: int = 0) -> None:
        worker = self._site.hire()
        self._workers.add(worker)
        self._ask(worker, _Ticket(Greeting(), deaths), self._greeting)

    def _ask(self, worker: Worker, ticket: _Ticket, message: bytes) -> None:
        self._asked[worker.ask(message)] = worker, ticket

    def _collect(self) -> None:
        answered, _ = wait(self._asked, _PATIENCE_S, FIRST_COMPLETED)
        if not answered and all(isinstance(t.job, Greeting) for _, t in self._asked.values()):
            print("No worker has started yet. Are all the cores taken?", file=sys.stderr)
        for answer in answered:
            worker, ticket = self._asked.pop(answer)
            if death := answer.exception():
                self._replace(worker, ticket, str(death).partition("\n")[0].rstrip("."))
                continue
            ticket.reply = reply = pickle.loads(answer.result())
            if isinstance(ticket.job, Greeting):
                reply.unpack()
            self._idle.append(worker)

    def _replace(self, worker: Worker, ticket: _Ticket, how: str) -> None:
        self._workers.remove(worker)
        worker.dismiss()
        ticket.deaths += 1
        starting = isinstance(ticket.job, Greeting)
        doing = "starting" if starting else f"running {self._what.format(ticket.job)}"
        if ticket.deaths >= ATTEMPTS:
            raise WorkerLost(
                f"{ATTEMPTS} workers in a row died while {doing} ({how}). "
                "To see why, run it with --workers 1 and PYTHONFAULTHANDLER=1."
            )
        print(f"A worker died while {doing} ({how}). Trying again.", file=sys.stderr)
        if not starting:
            self._waiting.appendleft(ticket)
        self._hire(ticket.deaths if starting else 0)
        # A machine that fails takes its idle workers along, and no job is to blame for those.
        while self._idle:
            self._ask(self._idle.popleft(), _Ticket(Greeting()), pickle.dumps(Greeting()))
