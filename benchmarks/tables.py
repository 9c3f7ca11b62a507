"""Markdown tables, and their place in the docs."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

ROOT = Path(__file__).parents[1]


def line(cells: Iterable[object]) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def table(headings: Sequence[str], rows: Iterable[Iterable[object]] = ()) -> str:
    return "\n".join(map(line, [headings, ["---"] * len(headings), *rows]))


def print_table(headings: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """Prints each row as soon as it is measured, and returns the whole."""
    lines = [table(headings)]
    print(lines[0], flush=True)
    for row in rows:
        lines.append(line(row))
        print(lines[-1], flush=True)
    return "\n".join(lines)


def publish(text: str, page: str, mark: str = "measured") -> None:
    """Replaces what a page of the docs has between <!-- MARK --> and <!-- end of MARK -->."""
    path = ROOT / "docs" / page
    between = rf"(?s)(?<=<!-- {mark} -->\n).*(?=\n<!-- end of {mark} -->)"
    path.write_text(re.sub(between, lambda _: text, path.read_text("utf-8")), "utf-8")
