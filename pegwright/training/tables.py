"""Reads CSV files as spreadsheets save them."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pegwright.errors import InputError
from pegwright.input_files import read_file
from pegwright.units import DIMENSIONS, NUMBER, parse_quantity

MAX_BYTES = 20_000_000
_MOST_MISTAKES = 20
_UNITS = {unit.lower(): unit for unit in DIMENSIONS} | {
    word: unit
    for unit, words in {
        "s": "sec secs seconds",
        "deg": "degree degrees",
        "rad": "radians",
    }.items()
    for word in words.split()
}

Row = TypeVar("Row")


@dataclass(frozen=True)
class Column:
    index: int
    unit: str  # as its heading names it; empty if it names none

    def number(self, cells: list[str], name: str, unit: str) -> float:
        """This column's cell in `unit`. A cell may have a unit of its own, and a decimal comma."""
        text = cells[self.index].replace(",", ".").replace("−", "-")
        headed = _UNITS.get(self.unit.replace(" ", ""), self.unit) or unit
        try:
            if headed in DIMENSIONS and not re.fullmatch(NUMBER, text):
                text = str(parse_quantity(text, headed))  # so that a message asks for that unit
            return parse_quantity(f"{text} {headed}", unit)
        except ValueError as error:
            raise ValueError(f"the {name}: {error}") from None


@dataclass(frozen=True)
class Table:
    path: Path
    line: int  # of the headings
    headings: list[str]  # as lower-case words: `Hole_X [mm]` is `hole x mm`
    rows: list[tuple[int, list[str]]]  # those below the headings that are not blank, with lines

    def mistake_in_headings(self, message: str) -> InputError:
        return InputError(f"{self.path}:{self.line}: {message}")

    def read_rows(self, read: Callable[[list[str]], Row]) -> list[Row]:
        """`read` gets a cell for each heading. Its ValueErrors are reported with their lines."""
        results, mistakes, width = [], list[str](), len(self.headings)
        for line, cells in self.rows:
            try:
                if any(cells[width:]):
                    raise ValueError(
                        "this row has more cells than there are headings. Is a comma astray?"
                    )
                # Empty cells at the end may be left off.
                results.append(read(cells + [""] * (width - len(cells))))
            except ValueError as error:
                mistakes.append(f"{self.path}:{line}: {error}")
                if len(mistakes) == _MOST_MISTAKES:
                    break
        if mistakes or not results:
            raise InputError("\n".join(mistakes) or f"{self.path} has no rows below its headings.")
        return results


def read_table(path: Path, is_key: Callable[[str], object], example: str) -> Table:
    """The headings are the first row of four or more cells, of which `is_key` accepts one."""
    data = read_file(path, MAX_BYTES)
    try:
        text = data.decode(json.detect_encoding(data))
        for separator in ";\t,":
            rows = _rows(text, separator)
            for line, cells in rows:
                if len(cells) > 3 and any(is_key(_words(cell)) for cell in cells):
                    return _table(path, line, [_words(cell) for cell in cells], list(rows))
    except csv.Error as error:
        raise InputError(f"{path} is not a CSV file: {error}. Is a quote left open?") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    raise InputError(f"{path} has no row of headings. Add one, such as: {example}")


def _table(path: Path, line: int, headings: list[str], rows: list[tuple[int, list[str]]]) -> Table:
    """A row of units under the headings, as data loggers write, becomes part of them."""
    units = [_words(cell).replace(" ", "") for cell in rows[0][1]] if rows else []
    if units and all(unit in _UNITS for unit in units if unit):
        pairs = zip(headings, units + [""] * len(headings), strict=False)
        headings = [f"{words.removesuffix(f' {unit}')} {unit}".strip() for words, unit in pairs]
        rows = rows[1:]
    return Table(path, line, headings, rows)


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    for row in reader:
        if any(cells := [cell.strip() for cell in row]):
            yield reader.line_num, cells


def _words(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|°", heading.lower()))
