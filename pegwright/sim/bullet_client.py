"""Connections to PyBullet, without the lines that it prints from C."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any


@contextmanager
def silenced() -> Iterator[None]:
    kept = {stream: os.dup(stream) for stream in (1, 2)}
    with Path(os.devnull).open("w") as nowhere:
        for stream in kept:
            os.dup2(nowhere.fileno(), stream)
    try:
        yield
    finally:
        ctypes.CDLL(None if os.name == "posix" else "ucrtbase").fflush(None)
        for stream, original in kept.items():
            os.dup2(original, stream)
            os.close(original)


with silenced():
    import pybullet as pybullet


class Client:
    """PyBullet's functions, bound to a world of their own."""

    _open = False

    def __init__(self, window: bool = False) -> None:
        with silenced():
            self._id = pybullet.connect(pybullet.GUI if window else pybullet.DIRECT)
        self._open = True

    def __getattr__(self, name: str) -> Any:
        function = partial(getattr(pybullet, name), physicsClientId=self._id)
        setattr(self, name, function)
        return function

    def __del__(self) -> None:
        self.close()

    def close(self) -> None:
        """Only once, since PyBullet hands the same id to the next client."""
        if self._open:
            self._open = False
            with silenced():
                if self.isConnected():
                    self.disconnect()
