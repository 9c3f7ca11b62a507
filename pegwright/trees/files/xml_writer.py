"""Writes elements as BehaviorTree.CPP's XML."""

import re
from collections.abc import Iterator, Sequence
from xml.sax.saxutils import escape

from pegwright.errors import quoted
from pegwright.trees.files.model import Element
from pegwright.trees.mistakes import Mistake, TreeError

_NAME = re.compile(r"[^\W\d][\w.:-]*")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_IN_ATTRIBUTES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}


def write_xml(root: Element) -> str:
    return "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', *_lines(root, ""), ""])


def _lines(element: Element, indent: str) -> Iterator[str]:
    _refuse_unwritable(element)
    yield from _comments(element.comments, indent)
    attributes = (f'{k}="{escape(v, _IN_ATTRIBUTES)}"' for k, v in element.attributes.items())
    start = f"{indent}<{' '.join([element.tag, *attributes])}"
    text, end = escape(element.text), f"</{element.tag}>"
    if not element.children and not element.closing_comments:
        yield f"{start}>{text}{end}" if text else f"{start}/>"
        return
    yield f"{start}>{text}"
    for child in element.children:
        yield from _lines(child, indent + "  ")
    yield from _comments(element.closing_comments, indent + "  ")
    yield indent + end


def _comments(comments: Sequence[str], indent: str) -> Iterator[str]:
    for comment in comments:
        legal = re.sub("-(?=-)", "- ", comment)  # XML forbids `--` in a comment
        yield f"{indent}<!-- {legal} -->".replace("\n", f"\n{indent}     ")


def _refuse_unwritable(element: Element) -> None:
    for name in (element.tag, *element.attributes):
        if not _NAME.fullmatch(name):
            problem = f"{quoted(name)} cannot be a name in XML. Use letters, digits and '_'."
            raise TreeError(Mistake(element.file, element.line_of(name), problem))
    for value in (element.text, *element.attributes.values()):
        if _FORBIDDEN.search(value):
            problem = f"XML cannot hold the control character in {quoted(value)}. Remove it."
            raise TreeError(Mistake(element.file, element.line, problem))
