"""Draws a tree, with its subtrees expanded, as text or as SVG."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from xml.sax.saxutils import escape

from pegwright.errors import printable
from pegwright.trees.checks.blueprint import Blueprint
from pegwright.trees.checks.nodes import LABELS

_FILLS = {
    "Control": "#dbe7f6",
    "Decorator": "#ebe2f5",
    "Action": "#dcf0dc",
    "Condition": "#fdf1cf",
}
_LONGEST_LINE = 48  # letters
_LETTER, _LINE, _PADDING, _COLUMN_GAP, _ROW_GAP, _MARGIN = 7.3, 16, 7, 28, 8, 12  # px


def draw_text(root: Blueprint) -> str:
    return "\n".join([*_text_lines(root, "", ""), ""])


def _text_lines(node: Blueprint, first: str, later: str) -> Iterator[str]:
    yield first + "  ".join(_caption(node))
    for child in node.below:
        branch, rail = ("└─ ", "   ") if child is node.below[-1] else ("├─ ", "│  ")
        yield from _text_lines(child, later + branch, later + rail)


def _caption(node: Blueprint) -> list[str]:
    """A title, then the ports and conditions as they were written."""
    attributes = node.element.attributes
    title = f"SubTree {node.subtree.name}" if node.subtree else node.type.tag
    if attributes.get("name", "") not in ("", node.type.tag):
        title += f' "{attributes["name"]}"'
    hidden = LABELS if "ID" in node.type.ports else (*LABELS, "ID")
    details = [f"{k}={v}" for k, v in attributes.items() if k not in hidden and v.strip()]
    return [printable(" ".join(line.split())) for line in (title, *details)]


@dataclass
class _Box:
    """A node's rectangle, and the band of the picture that it and its descendants take."""

    lines: list[str]
    fill: str
    children: list["_Box"]

    def __post_init__(self) -> None:
        self.width = max(map(_letters, self.lines)) * _LETTER + 2 * _PADDING
        self.height = len(self.lines) * _LINE + _PADDING
        self.children_height: float = sum(c.band + _ROW_GAP for c in self.children) - _ROW_GAP
        self.band: float = max(self.height, self.children_height)
        self.reach: float = self.width + max(
            (c.reach + _COLUMN_GAP for c in self.children), default=0
        )

    @classmethod
    def of(cls, node: Blueprint) -> "_Box":
        lines = [
            line if len(line) <= _LONGEST_LINE else line[: _LONGEST_LINE - 1] + "…"
            for line in _caption(node)
        ]
        return cls(lines, _FILLS[node.type.category], [cls.of(child) for child in node.below])


def draw_svg(root: Blueprint) -> str:
    """The root is on the left, and children run from top to bottom, so that captions fit."""
    box = _Box.of(root)
    width, height = round(box.reach + 2 * _MARGIN), round(box.band + 2 * _MARGIN)
    start = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="monospace" font-size="12">'
    )
    background = f'<rect width="{width}" height="{height}" fill="white"/>'
    return "\n".join([start, background, *_shapes(box, _MARGIN, height / 2), "</svg>", ""])


def _shapes(box: _Box, left: float, middle: float) -> Iterator[str]:
    top, right = middle - box.height / 2, left + box.width
    yield (
        f'<rect x="{left:.1f}" y="{top:.1f}" width="{box.width:.1f}" height="{box.height}" '
        f'rx="5" fill="{box.fill}" stroke="#667"/>'
    )
    for number, line in enumerate(box.lines, start=1):
        style = 'font-weight="bold"' if number == 1 else 'fill="#445"'
        position = f'x="{left + _PADDING:.1f}" y="{top + number * _LINE:.1f}"'
        yield f"<text {position} {style}>{escape(line)}</text>"
    band_top = middle - box.children_height / 2
    for child in box.children:
        child_middle = band_top + child.band / 2
        path = f"M{right:.1f} {middle:.1f}h{_COLUMN_GAP // 2}V{child_middle:.1f}h{_COLUMN_GAP // 2}"
        yield f'<path d="{path}" fill="none" stroke="#667"/>'
        yield from _shapes(child, right + _COLUMN_GAP, child_middle)
        band_top += child.band + _ROW_GAP


def _letters(text: str) -> int:
    """The width in a monospaced font, where East Asian letters take two places."""
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)
