"""Reads a user's own pictures, with the table of poses beside them, as training layouts."""

import csv
import math
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from pegwright.cell.pose import Array
from pegwright.errors import InputError, quoted
from pegwright.perception import looks
from pegwright.perception.stills import read_picture
from pegwright.sim.scene import Scene
from pegwright.training.pictures import Layout, wide_look, windows_for
from pegwright.units import NUMBER, parse_quantity

MAX_BYTES = 20_000_000
_AXES = {"x": "m", "y": "m", "yaw": "rad"}
_PICTURE_COLUMNS = ("picture", "image", "file", "filename")
_POSE_COLUMN = re.compile(r"(?:(hole|peg) )?(x|y|yaw)(?: (\S+))?")
_WIDEST_YAW = 1.0

# For each part and axis: the column's index, and the unit that its heading names.
Columns = dict[tuple[str, str], tuple[int, str]]


def read_labels(folder: Path, scene: Scene) -> dict[Path, Array]:
    """Each picture's x, y and yaw of the hole and of the peg; NaN for a part that is not there."""
    tables = [path for path in folder.glob("*") if path.suffix.lower() == ".csv"]
    if len(tables) != 1:
        raise InputError(f"{folder} should hold one CSV file of poses, and has {len(tables)}.")
    table = tables[0]
    rows = _rows(table)
    line, headings = next(rows)
    picture_column, columns = _columns(table, line, headings)
    files = {path.name.lower(): path for path in folder.iterdir()}
    labels: dict[Path, Array] = {}
    mistakes = []
    for line, cells in rows:
        try:
            if any(cells[len(headings) :]):
                raise ValueError(
                    "this row has more cells than there are headings. Is a comma astray?"
                )
            cells += [""] * (len(headings) - len(cells))  # empty cells at the end may be left off
            name = cells[picture_column]
            path = folder / name if (folder / name).is_file() else files.get(name.lower())
            if path is None:
                raise ValueError(f"there is no picture {quoted(name)} in {folder}.")
            if path in labels:
                raise ValueError(f"{quoted(name)} has a row already. Keep one.")
            labels[path] = np.array([_place(part, cells, columns, scene) for part in looks.PARTS])
        except ValueError as error:
            mistakes.append(f"{table}:{line}: {error}")
    if mistakes or not labels:
        raise InputError("\n".join(mistakes[:20]) or f"{table} has no rows below its headings.")
    return labels


def layouts_from(labels: dict[Path, Array], scene: Scene) -> Iterator[Layout]:
    for path, places in labels.items():
        grey, present = looks.to_grey(read_picture(path, scene.camera)), ~np.isnan(places[:, 0])
        filled = np.where(present[:, None], places, (*scene.placement.centre, 0.0))
        windows = windows_for(scene, filled)
        yield Layout(filled, present, windows, [window.of(grey).copy() for window in windows])


def _words(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|°", heading.lower()))


def _rows(table: Path) -> Iterator[tuple[int, list[str]]]:
    """The headings, then every row below them that is not blank, each with its line."""
    if table.stat().st_size > MAX_BYTES:
        raise InputError(f"{table} is larger than {MAX_BYTES:,} bytes, the most that is read.")
    try:
        lines = table.read_text(encoding="utf-8-sig").splitlines()
        for separator in ";\t,":
            reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
            rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
            for index, (_, cells) in enumerate(rows):
                if len(cells) > 3 and any(_words(cell) in _PICTURE_COLUMNS for cell in cells):
                    return (row for row in rows[index:] if any(row[1]))
    except (UnicodeDecodeError, csv.Error):
        raise InputError(f"{table} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    raise InputError(f"{table} has no row of headings. Add one, such as: picture, x, y, yaw")


def _columns(table: Path, line: int, headings: list[str]) -> tuple[int, Columns]:
    names = [_words(heading) for heading in headings]
    columns: Columns = {}
    for index, name in enumerate(names):
        if match := _POSE_COLUMN.fullmatch(name):
            key = match[1] or "hole", match[2]
            if key in columns:
                raise InputError(f"{table}:{line}: two columns give the {key[0]}'s {key[1]}.")
            columns[key] = index, match[3] or ""
    for part in {"hole"} | {part for part, _ in columns}:
        if missing := [axis for axis in _AXES if (part, axis) not in columns]:
            raise InputError(f"{table}:{line}: add a column headed '{part}_{missing[0]}'.")
    return next(i for i, name in enumerate(names) if name in _PICTURE_COLUMNS), columns


def _place(part: str, cells: list[str], columns: Columns, scene: Scene) -> list[float]:
    if (part, "x") not in columns:
        return [math.nan] * 3
    given = [(cells[columns[part, axis][0]], columns[part, axis][1]) for axis in _AXES]
    if not any(text for text, _ in given):
        return [math.nan] * 3
    x, y, yaw = (
        _number(f"{part}'s {axis}", text, unit, _AXES[axis])
        for axis, (text, unit) in zip(_AXES, given, strict=True)
    )
    wide = wide_look(scene)
    if max(abs(x - wide.x), abs(y - wide.y)) > wide.span / 2 or abs(yaw) > _WIDEST_YAW:
        raise ValueError(
            f"the {part} at ({x:g}, {y:g}) m, turned by {yaw:g} rad, is outside the scene's "
            "placement. For other units, head the columns x_mm, y_mm and yaw_deg."
        )
    return [x, y, yaw]


def _number(name: str, text: str, given_unit: str, unit: str) -> float:
    text = text.replace(",", ".")
    try:
        return parse_quantity(f"{text} {given_unit}" if re.fullmatch(NUMBER, text) else text, unit)
    except ValueError as error:
        raise ValueError(f"the {name}: {error}") from None
