"""A demonstration as a CSV file of time, pose and wrench."""

import math
import re
from pathlib import Path

import numpy as np

from pegwright.cell.pose import Pose
from pegwright.training.demonstrations.demonstration import Demonstration
from pegwright.training.tables import Column, Table, read_table

# Each column's name, its unit, and the headings that mean it.
_COLUMNS = {
    "time": ("s", "time|t|timestamp"),
    **{axis: ("m", f"(?:pos |position |tool )?{axis}") for axis in "xyz"},
    **{angle: ("rad", angle) for angle in ("roll", "pitch", "yaw")},
    **{f"f{axis}": ("N", f"(?:f|force) ?{axis}") for axis in "xyz"},
    **{f"t{axis}": ("Nm", f"(?:t|m|torque|moment) ?{axis}") for axis in "xyz"},
}
_ALL = ", ".join(_COLUMNS)
# What follows the name is a unit, unless it is an axis: `t x` is a torque, not a time.
_HEADINGS = {
    name: re.compile(rf"(?:{spellings})(?: (?![xyz]\b)(\S+(?: m)?))?")
    for name, (_, spellings) in _COLUMNS.items()
}


def read_csv(path: Path) -> Demonstration:
    table = read_table(path, _is_heading, _ALL)
    columns, latest = _find_columns(table), -math.inf

    def read(cells: list[str]) -> list[float]:
        nonlocal latest
        row = [columns[name].number(cells, name, unit) for name, (unit, _) in _COLUMNS.items()]
        before, latest = latest, row[0]
        if latest <= before:
            raise ValueError(
                f"the time {latest:g} s follows {before:g} s. "
                "Give one demonstration a file, with times that rise."
            )
        if abs(angle := max(row[4:7], key=abs)) > 2 * math.pi + 0.001:
            raise ValueError(f"an angle is {angle:g} rad. For degrees, head it as in yaw_deg.")
        return row

    rows = np.array(table.read_rows(read))
    return Demonstration(path, rows[:, 0], Pose(rows[:, 1:7]), rows[:, 7:])


def write_csv(shown: Demonstration, path: Path) -> None:
    rows = np.column_stack([shown.times - shown.times[0], shown.tool.vector, shown.wrench])
    formats = ["%.3f"] + ["%.6f"] * 6 + ["%.3f"] * 6
    np.savetxt(path, rows, formats, ",", header=",".join(_COLUMNS), comments="")


def _is_heading(words: str) -> bool:
    return any(pattern.fullmatch(words) for pattern in _HEADINGS.values())


def _find_columns(table: Table) -> dict[str, Column]:
    columns = {}
    for name, pattern in _HEADINGS.items():
        found = [
            Column(index, match[1] or "")
            for index, heading in enumerate(table.headings)
            if (match := pattern.fullmatch(heading))
        ]
        if not found:
            raise table.mistake_in_headings(f"add a column headed '{name}'. It needs: {_ALL}")
        if len(found) > 1:
            raise table.mistake_in_headings(f"two columns give {name}. Rename one.")
        columns[name] = found[0]
    return columns
