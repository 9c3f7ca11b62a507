"""Mistakes in tree files: how they are collected, worded and raised."""

from dataclasses import dataclass

from pegwright.errors import InputError, printable

_MOST_SHOWN = 200


@dataclass(frozen=True)
class Mistake:
    """One thing that is wrong. Line 0 stands for the whole file."""

    file: str
    line: int
    message: str
    is_warning: bool = False

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        text = f"{place}: {'warning: ' if self.is_warning else ''}{self.message}"
        return "\n".join(map(printable, text.split("\n")))


class TreeError(InputError):
    """A tree cannot be loaded. `mistakes` holds every reason."""

    def __init__(self, *mistakes: Mistake) -> None:
        super().__init__(*mistakes)
        self.mistakes = mistakes

    def __str__(self) -> str:
        return "\n".join(map(str, self.mistakes))


class NodeError(Exception):
    """A node raised an exception, which is this one's `__cause__`."""


class Report:
    """Collects mistakes, so that an author hears of all of them at once."""

    def __init__(self) -> None:
        self._found: dict[Mistake, None] = {}
        self._error_count = 0

    def error(self, file: str, line: int, message: str) -> None:
        self._found[Mistake(file, line, message)] = None
        self._error_count += 1  # repeats too: an alias can make one mistake 100,000 times
        if self._error_count >= _MOST_SHOWN:
            stop = Mistake(file, 0, f"stopped looking after {_MOST_SHOWN} mistakes.")
            raise TreeError(*self.mistakes, stop)

    def warn(self, file: str, line: int, message: str) -> None:
        if not self.is_full:
            self._found[Mistake(file, line, message, is_warning=True)] = None

    def fatal(self, file: str, line: int, message: str) -> TreeError:
        """The error to raise for a mistake that nothing can be checked beyond."""
        return TreeError(*self.mistakes, Mistake(file, line, message))

    @property
    def is_full(self) -> bool:
        """Whether further warnings would be dropped."""
        return len(self._found) >= _MOST_SHOWN

    @property
    def mistakes(self) -> list[Mistake]:
        return sorted(self._found, key=lambda mistake: (mistake.file, mistake.line))

    def raise_errors(self) -> None:
        if self._error_count:
            raise TreeError(*self.mistakes)
