"""The files that the studio reloads when they are saved, and the mistakes in them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pegwright.trees import Mistake, TreeError
from pegwright.trees.files.reading import find_tree, read_text
from pegwright.trees.mistakes import Report


class Sources:
    def __init__(self, tree: str | Path, scene: Path) -> None:
        self._stamps: dict[Path, tuple[int, int] | None] = {}
        self.add([find_tree(tree), scene])

    def add(self, files: Iterable[str | Path]) -> None:
        for path in map(Path, files):
            self._stamps.setdefault(path, _stamp(path))

    def changed(self) -> bool:
        """Since the last call."""
        before, self._stamps = self._stamps, {path: _stamp(path) for path in self._stamps}
        return before != self._stamps


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:  # editors save by replacing, so a file may be gone for a moment
        return None
    return status.st_mtime_ns, status.st_size


@dataclass(frozen=True)
class Problem:
    message: str
    is_warning: bool = False
    file: str = ""
    line: int = 0
    source: str = ""  # the line's text


def problems_in(found: Exception | Sequence[Mistake]) -> list[Problem]:
    mistakes = found.mistakes if isinstance(found, TreeError) else found
    if isinstance(mistakes, Exception):
        return [Problem(str(mistakes))]
    lines = {file: _lines(file) for file in {mistake.file for mistake in mistakes}}
    return [
        Problem(str(m), m.is_warning, m.file, m.line, lines[m.file].get(m.line, ""))
        for m in mistakes
    ]


def _lines(file: str) -> dict[int, str]:
    try:
        return dict(enumerate(read_text(Path(file), Report()).split("\n"), start=1))
    except TreeError:
        return {}
