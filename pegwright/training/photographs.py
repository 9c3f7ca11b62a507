"""Reads a user's own pictures, with the table of poses beside them, as training layouts."""

import hashlib
import math
import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from pegwright.cell.pose import Array
from pegwright.errors import InputError, quoted
from pegwright.perception import looks
from pegwright.perception.stills import picture_bytes, read_picture
from pegwright.sim.scene import Scene
from pegwright.training.pictures import Layout, check_in_view, wide_look, windows_for
from pegwright.training.tables import Column, Table, read_table

_AXES = {"x": "m", "y": "m", "yaw": "rad"}
_PICTURE_COLUMNS = ("picture", "image", "file", "filename")
_POSE_COLUMN = re.compile(r"(?:(hole|peg) )?(x|y|yaw)(?: (\S+))?")
_WIDEST_YAW = 1.0

Columns = dict[tuple[str, str], Column]  # for each part and axis


def read_labels(folder: Path, scene: Scene) -> dict[Path, Array]:
    """Each picture's x, y and yaw of the hole and of the peg; NaN for a part that is not there."""
    check_in_view(scene)
    try:
        files = {_loosely(path.name): path for path in folder.iterdir()}
    except OSError as error:
        raise InputError(f"{folder}: cannot be read as a folder: {error.strerror}.") from None
    tables = [path for name, path in files.items() if re.fullmatch(r"[^.].*\.csv", name)]
    if len(tables) != 1:
        raise InputError(f"{folder} should hold one CSV file of poses, and has {len(tables)}.")
    table = read_table(tables[0], _PICTURE_COLUMNS.__contains__, "picture, x, y, yaw")
    picture_column, columns = _columns(table)
    labels: dict[Path, Array] = {}

    def add(cells: list[str]) -> None:
        name = cells[picture_column].replace("\\", "/")
        path = folder / name if os.path.lexists(folder / name) else files.get(_loosely(name))
        if not (name and path):
            raise ValueError(f"there is no picture {quoted(name)} in {folder}.")
        if path in labels:
            raise ValueError(f"{quoted(name)} has a row already. Keep one.")
        labels[path] = np.array([_place(part, cells, columns, scene) for part in looks.PARTS])

    table.read_rows(add)
    if all(np.isnan(places).all() for places in labels.values()):
        raise InputError(f"{table.path} gives no pose. Fill in x, y and yaw where a part is seen.")
    return labels


def digest(labels: dict[Path, Array]) -> str:
    """Of the pictures and their poses."""
    whole = hashlib.sha256()
    for path, places in labels.items():
        whole.update(picture_bytes(path) + places.tobytes())
    return whole.hexdigest()


def layouts_from(labels: dict[Path, Array], scene: Scene) -> Iterator[Layout]:
    for path, places in labels.items():
        grey, present = looks.to_grey(read_picture(path, scene.camera)), ~np.isnan(places[:, 0])
        filled = np.where(present[:, None], places, (*scene.placement.centre, 0.0))
        windows = windows_for(scene, filled)
        yield Layout(filled, present, windows, [window.of(grey).copy() for window in windows])


def _loosely(name: str) -> str:
    """Windows and macOS find a file whatever its name's case, and however accents are encoded."""
    return unicodedata.normalize("NFKC", name).lower()


def _columns(table: Table) -> tuple[int, Columns]:
    columns: Columns = {}
    for index, name in enumerate(table.headings):
        if match := _POSE_COLUMN.fullmatch(name):
            key = match[1] or "hole", match[2]
            if key in columns:
                raise table.mistake_in_headings(f"two columns give the {key[0]}'s {key[1]}.")
            columns[key] = Column(index, match[3] or "")
    for part in {"hole"} | {part for part, _ in columns}:
        if missing := [axis for axis in _AXES if (part, axis) not in columns]:
            raise table.mistake_in_headings(f"add a column headed '{part}_{missing[0]}'.")
    for index, name in enumerate(table.headings):
        if name in _PICTURE_COLUMNS:
            return index, columns
    raise table.mistake_in_headings("add a column headed 'picture', with no unit below it.")


def _place(part: str, cells: list[str], columns: Columns, scene: Scene) -> list[float]:
    if (part, "x") not in columns or not any(cells[columns[part, axis].index] for axis in _AXES):
        return [math.nan] * 3
    x, y, yaw = (
        columns[part, axis].number(cells, f"{part}'s {axis}", unit) for axis, unit in _AXES.items()
    )
    wide = wide_look(scene)
    if max(abs(x - wide.x), abs(y - wide.y)) > wide.span / 2 or abs(yaw) > _WIDEST_YAW:
        raise ValueError(
            f"the {part} at ({x:g}, {y:g}) m, turned by {yaw:g} rad, is outside the scene's "
            "placement. For other units, head the columns x_mm, y_mm and yaw_deg."
        )
    return [x, y, yaw]
