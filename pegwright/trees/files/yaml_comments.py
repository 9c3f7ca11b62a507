"""Recovers the comments that libyaml drops, and gives each to an element."""

import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import yaml

from pegwright.trees.files.model import Element
from pegwright.trees.files.yaml_values import LOADER


@dataclass
class _Comment:
    text: str
    line: int
    column: int
    is_alone: bool
    """Whether it has its line to itself."""


def attach_comments(text: str, root: Element, placed: Sequence[tuple[Element, int]]) -> None:
    """`placed` is every element below `root` with its column, as the reader met them."""
    in_order = sorted(placed, key=lambda pair: pair[0].line)
    elements = [element for element, _ in in_order]
    lines = [element.line for element in elements]
    columns = {id(element): column for element, column in placed}
    last_ports = [max((element.attribute_lines or {}).values(), default=0) for element in elements]
    parents = {id(child): parent for parent in root.walk() for child in parent.children}

    def lineage(element: Element | None) -> Iterator[Element]:
        while element is not None and element is not root:
            yield element
            element = parents.get(id(element))

    opening: dict[int, list[str]] = defaultdict(list)
    closing: dict[int, list[str]] = defaultdict(list)

    def place_of(comment: _Comment) -> list[str]:
        index = bisect.bisect_right(lines, comment.line)
        before = elements[index - 1] if index else None
        after = elements[index] if index < len(elements) else None
        if comment.line < root.line or (before is None and not comment.is_alone):
            return opening[id(root)]
        if before is not None and (not comment.is_alone or comment.line < last_ports[index - 1]):
            return opening[id(elements[bisect.bisect_left(lines, before.line)])]
        still_open = {id(element) for element in lineage(after)}
        ending = (element for element in lineage(before) if id(element) not in still_open)
        inside = next((e for e in ending if columns[id(e)] < comment.column), None)
        if inside is None and after is not None:
            return opening[id(after)]
        return closing[id(inside or root)]

    for comment in _join_continuations(_find_comments(text)):
        place_of(comment).append(comment.text)
    for element in root.walk():
        element.comments = tuple(opening[id(element)])
        element.closing_comments = tuple(closing[id(element)])


def _find_comments(text: str) -> Iterator[_Comment]:
    """A comment starts at a `#` that is in no token."""
    lines = text.splitlines()  # as libyaml does, also at U+0085, U+2028 and U+2029
    token_ends = [0] * (len(lines) + 1)
    for token in yaml.scan(text, LOADER):
        start, end = token.start_mark, token.end_mark
        if start is None or end is None or (start.line, start.column) == (end.line, end.column):
            continue
        for number in range(start.line, min(end.line, len(lines))):
            token_ends[number] = len(lines[number])
        if getattr(token, "style", None) in ("|", ">"):
            token_ends[start.line] = start.column  # `code: |  # a comment` is inside the token
        if end.line < len(lines):
            token_ends[end.line] = end.column
    for number, line in enumerate(lines):
        column = line.find("#", token_ends[number])
        if column >= 0:
            yield _Comment(
                line[column + 1 :].rstrip(), number + 1, column, not line[:column].strip()
            )


def _join_continuations(comments: Iterator[_Comment]) -> list[_Comment]:
    """A line whose text is indented, or blank, continues the comment above it."""
    groups: list[list[_Comment]] = []
    for comment in comments:
        last = groups[-1][-1] if groups else None
        follows = (
            last
            and last.is_alone
            and (last.line + 1, last.column) == (comment.line, comment.column)
        )
        if follows and comment.is_alone and not comment.text[:3].strip():
            groups[-1].append(comment)
        else:
            groups.append([comment])
    for first, *others in groups:
        first.text = "\n".join([first.text, *(other.text[3:] for other in others)]).strip()
    return [group[0] for group in groups]
