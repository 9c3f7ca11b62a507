"""Reads BehaviorTree.CPP's XML."""

import re
import textwrap
from xml.parsers import expat

from pegwright.trees.files.model import Element
from pegwright.trees.limits import MAX_DEPTH, MAX_NODES, TOO_DEEP, TOO_MANY
from pegwright.trees.mistakes import Report

_SPANS = re.compile(
    r"""(?P<comment>(?<=<!--).*?(?=-->|\Z))
    | (?P<declaration><\?xml\s[^<>]*\?>)
    | (?P<kept><!\[CDATA\[.*?(?:\]\]>|\Z))
    | (?P<value>=\s*(?:"[^"]*"|'[^']*')(?=[\s/>]))
    | (?P<ampersand>&\#?\w*;?)""",
    re.DOTALL | re.VERBOSE,
)
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#[0-9]+|#x[0-9a-fA-F]+);)")
_HYPHEN_STAND_IN = "\ue000"  # private use; XML forbids `--` in a comment


def read_xml(text: str, file: str, report: Report) -> Element:
    """The file's root element. Raises TreeError if the text is not XML."""
    if not text.strip():
        raise report.fatal(file, 1, "the file is empty.")
    try:
        return _Reader(file, report).read(text)
    except expat.ExpatError:
        pass
    try:
        return _Reader(file, report).read(_SPANS.sub(_mend, text))
    except expat.ExpatError as error:
        problem = expat.ErrorString(error.code)
        advice = "Check the tags and quotes on this line and just before it."
        raise report.fatal(file, error.lineno, f"not valid XML: {problem}. {advice}") from None


def _mend(span: re.Match[str]) -> str:
    """Makes legal what BehaviorTree.CPP's more forgiving parser accepts. Lines stay put."""
    match span.lastgroup:
        case "comment":
            return span[0].replace("-", _HYPHEN_STAND_IN)
        case "declaration":  # legal only at the very start, and the text is decoded already
            return "\n" * span[0].count("\n")
        case "kept":
            return span[0]
    return _BARE_AMPERSAND.sub("&amp;", span[0]).replace("<", "&lt;")


class _Reader:
    def __init__(self, file: str, report: Report) -> None:
        self._file = file
        self._report = report
        self._open = [Element(tag="", file=file, line=0, attributes={}, children=[])]
        self._texts: list[list[str]] = [[]]
        self._comments: list[str] = []
        self._count = 0
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = lambda text: self._texts[-1].append(text)
        self._parser.CommentHandler = self._comment
        self._parser.StartDoctypeDeclHandler = self._refuse_doctype

    def read(self, text: str) -> Element:
        self._parser.Parse(text, True)
        root = self._open[0].children[0]
        root.closing_comments += tuple(self._comments)
        return root

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        line = self._parser.CurrentLineNumber
        self._count += 1
        if self._count > MAX_NODES:
            raise self._fatal(TOO_MANY)
        if len(self._open) > MAX_DEPTH + 2:  # <root> and <BehaviorTree> are not nodes
            raise self._fatal(TOO_DEEP)
        element = Element(tag=tag, file=self._file, line=line, attributes=attributes, children=[])
        if self._comments:
            element.comments, self._comments = tuple(self._comments), []
        self._open[-1].children.append(element)
        self._open.append(element)
        self._texts.append([])

    def _end(self, tag: str) -> None:
        element = self._open.pop()
        if text := "".join(self._texts.pop()).strip():
            element.text = text
        if self._comments:
            element.closing_comments, self._comments = tuple(self._comments), []

    def _comment(self, text: str) -> None:
        first, _, others = text.replace(_HYPHEN_STAND_IN, "-").partition("\n")
        self._comments.append(f"{first.strip()}\n{textwrap.dedent(others)}".strip())

    def _refuse_doctype(self, *declaration: object) -> None:
        raise self._fatal("a tree file cannot have a DOCTYPE or entities. Remove the declaration.")

    def _fatal(self, message: str) -> Exception:
        return self._report.fatal(self._file, self._parser.CurrentLineNumber, message)
