"""Workers on a Ray cluster that is already running."""

import hashlib
import importlib.metadata
import logging
import os
import pickle
import socket
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from pegwright.errors import InputError, missing_extra, quoted
from pegwright.worker import Desk, Worker

_QUIET = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_AUTO_CONNECT": "0",  # or a call after disconnecting would start a new cluster
    # Otherwise Ray looks for the route to a public name server, to learn this machine's address.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
}
_CONNECT_S = 5


def quiet_ray() -> ModuleType:
    """Ray, told to report nothing and to try no address that it was not given."""
    os.environ.update(_QUIET)
    with missing_extra("cluster"):
        import ray
    ray._private.ray_constants.ENABLE_RAY_CLUSTER = False  # if it had been imported before
    return ray


@contextmanager
def connect(
    address: str, workers: int | None = None, files: Iterable[str | Path] = ()
) -> Iterator["Cluster"]:
    """Gives what `run_episodes` takes as `workers`: by default one for each of the cluster's cores.

    `files` are the files and folders that the work reads. A worker refuses to start if its copy
    of one differs from this machine's.
    """
    _check_reachable(address)
    ray = quiet_ray()
    try:
        ray.init(address, logging_level=logging.ERROR)
    except (ConnectionError, RuntimeError) as error:
        raise InputError(
            f"Cannot join the Ray cluster at {address}: {error.__cause__ or error} "
            "This machine must be one of its nodes, with the same Python, Ray and token."
        ) from None
    try:
        cores = int(ray.cluster_resources().get("CPU", 0))
        if not cores:
            raise InputError(f"The Ray cluster at {address} has no cores. Add a node that has.")
        yield Cluster(ray, min(workers or cores, cores), _Surroundings.here(files))
    finally:
        ray.shutdown()


def _check_reachable(address: str) -> None:
    """Ray would retry for many minutes, and for some words would start a cluster of its own."""
    host, _, port = address.rpartition(":")
    if not host or "/" in host or not (port.isdecimal() and 0 < int(port) < 2**16):
        raise InputError(
            f"{quoted(address)} is not a cluster's address. Give its head's HOST:PORT, "
            "such as 127.0.0.1:6379."
        )
    try:
        socket.create_connection((host.strip("[]"), int(port)), _CONNECT_S).close()
    except (OSError, UnicodeError) as error:
        raise InputError(
            f"Nothing answers at {address}: {error}. "
            "Start a cluster with: python -m pegwright.runs.node --head"
        ) from None


@dataclass(frozen=True)
class _Surroundings:
    """What must be the same on every node for a job to give the same result."""

    version: str
    folder: Path
    digests: dict[Path, str]

    @classmethod
    def here(cls, files: Iterable[str | Path]) -> "_Surroundings":
        paths = [Path(file).absolute() for file in files]
        # Of a folder of models, the models but not the work towards them.
        paths += [inner for path in paths if path.is_dir() for inner in path.glob("*/*")]
        digests = {path: _digest(path) for path in paths if path.is_file()}
        return cls(importlib.metadata.version("pegwright"), Path.cwd(), digests)

    def enter(self) -> None:
        node, there = socket.gethostname(), self.here(self.digests)
        if there.version != self.version:
            raise InputError(
                f"The node {node} has Pegwright {there.version}, and this machine {self.version}."
            )
        for path, digest in self.digests.items():
            if there.digests.get(path) != digest:
                raise InputError(
                    f"{path} {'differs' if path in there.digests else 'is missing'} on the node "
                    f"{node}. Share its folder between the nodes, or copy it to the same path."
                )
        if self.folder.is_dir():
            os.chdir(self.folder)


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@dataclass(frozen=True)
class _Delivery:
    """Unpickles as the work, once the worker has settled in: the work may read files at once."""

    surroundings: _Surroundings
    work: bytes

    def __reduce__(self) -> tuple[Any, ...]:
        return _unwrap, (self.surroundings, self.work)


def _unwrap(surroundings: _Surroundings, work: bytes) -> Any:
    surroundings.enter()
    return pickle.loads(work)


class Cluster:
    def __init__(self, ray: ModuleType, size: int, surroundings: _Surroundings) -> None:
        self.size, self._ray, self._surroundings = size, ray, surroundings
        self._desks = ray.remote(num_cpus=1, scheduling_strategy="SPREAD")(Desk)

    def hire(self) -> Worker:
        return _Actor(self._ray, self._desks.remote())

    def pack(self, work: Callable[[Any], Any]) -> bytes:
        """Ray's pickler also carries the classes of a script, which no node can import."""
        return pickle.dumps(_Delivery(self._surroundings, self._ray.cloudpickle.dumps(work)))


class _Actor:
    def __init__(self, ray: ModuleType, desk: Any) -> None:
        self._ray, self._desk = ray, desk

    def ask(self, message: bytes) -> Future[bytes]:
        answer: Future[bytes] = self._desk.answer.remote(message).future()
        return answer

    def dismiss(self) -> None:
        if self._ray.is_initialized():
            self._ray.kill(self._desk)
