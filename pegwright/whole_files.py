"""Writes a file whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pegwright.errors import InputError


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns the system's refusal into a message that names `path`."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}.") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a file to write, which takes the place of `path` if the block raises nothing."""
    if path.is_char_device() or path.is_fifo():
        yield path  # such as /dev/null, which must stay what it is
        return
    with writing(path):
        target = path.resolve()  # a link stays a link
        beside = TemporaryDirectory(prefix=".unfinished-", dir=target.parent)
    with beside as folder:
        unfinished = Path(folder, path.name)
        yield unfinished
        with writing(path):
            unfinished.replace(target)


def write_whole(path: Path, data: bytes) -> None:
    with replacing(path) as new, writing(path):
        new.write_bytes(data)
