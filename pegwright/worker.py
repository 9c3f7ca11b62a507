"""One worker: what it does with a message, wherever it runs, and its form as a local process."""

import atexit
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any, Protocol


class Worker(Protocol):
    def ask(self, message: bytes) -> Future[bytes]:
        """A `Desk`'s answer. The future raises only if the worker has died."""

    def dismiss(self) -> None:
        """Ends it at once."""


@dataclass(frozen=True)
class Greeting:
    """Gives a worker its pickled work, or, without any, only asks whether it is alive."""

    work: bytes | None = None


@dataclass(frozen=True)
class Reply:
    result: Any = None
    error: Exception | None = None
    trace: str = ""

    def unpack(self) -> Any:
        if self.error is not None:
            raise self.error from RuntimeError(f"in a worker:\n{self.trace}")
        return self.result


class Desk:
    """Runs inside the worker."""

    def __init__(self) -> None:
        sys.stdout = sys.stderr  # the parent may have promised its output to JSON
        self._work: Callable[[Any], Any]

    def answer(self, message: bytes) -> bytes:
        try:
            job = pickle.loads(message)
            if not isinstance(job, Greeting):
                return pickle.dumps(Reply(self._work(job)))
            if job.work:
                self._work = pickle.loads(job.work)
            return pickle.dumps(Reply())
        except Exception as error:
            return pickle.dumps(Reply(error=_portable(error), trace=traceback.format_exc()))


def _portable(error: Exception) -> Exception:
    try:
        pickle.loads(pickle.dumps(error))
    except Exception:  # such as one whose class takes other arguments than it stores
        return RuntimeError(repr(error))
    return error


class LocalWorker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._line, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,))
        self._process.start()
        theirs.close()
        self._waiter: threading.Thread | None = None
        atexit.register(self.dismiss)  # Python would otherwise wait for it

    def ask(self, message: bytes) -> Future[bytes]:
        answer: Future[bytes] = Future()
        self._waiter = threading.Thread(target=self._exchange, args=(message, answer), daemon=True)
        self._waiter.start()
        return answer

    def _exchange(self, message: bytes, answer: Future[bytes]) -> None:
        try:
            self._line.send_bytes(message)
            answer.set_result(self._line.recv_bytes())
        except (EOFError, OSError):
            self._process.join(5)
            code = self._process.exitcode or 0
            how = signal.strsignal(-code) if code < 0 else f"exit status {code}"
            answer.set_exception(ChildProcessError(how))

    def dismiss(self) -> None:
        atexit.unregister(self.dismiss)
        self._process.kill()
        if self._waiter:
            self._waiter.join(5)
        self._process.join()


def _serve(line: Connection) -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    desk = Desk()
    try:
        while True:
            line.send_bytes(desk.answer(line.recv_bytes()))
    except (EOFError, OSError):
        os._exit(1)


def _leave_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
