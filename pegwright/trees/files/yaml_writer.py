"""Writes elements as YAML. PyYAML's own writer cannot place comments."""

import json
import re
from collections.abc import Iterator, Sequence

from pegwright.errors import quoted
from pegwright.trees.files.model import MAIN, Element
from pegwright.trees.files.yaml_reader import TEXT_KEY
from pegwright.trees.mistakes import Mistake, TreeError

_WIDTH = 100
_PLAIN = re.compile(r"-?[\w$][\w./-]*( [\w./-]+)*")
_MEANS_SOMETHING_ELSE = {"yes", "no", "on", "off", "null"}  # to other YAML readers
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def write_yaml(root: Element) -> str:
    """`root` must hold only trees, includes and models."""
    return "\n".join([*_document(root), ""])


def _document(root: Element) -> Iterator[str]:
    yield from _comments(root.comments, "")
    others = _pairs(root)
    if MAIN in others:
        yield f"main: {_scalar(others.pop(MAIN))}"
    if others.get("BTCPP_format") == "4":
        del others["BTCPP_format"]
    if others:
        yield f"attributes: {_flow(others)}"
    if root.tagged("include"):
        yield "include:"
    for include in root.tagged("include"):
        yield from _comments((*include.comments, *include.closing_comments), "  ")
        pairs = _pairs(include)
        yield f"  - {_scalar(pairs['path']) if list(pairs) == ['path'] else _flow(pairs)}"
    yield "trees:"
    yield from _trees(root.tagged("BehaviorTree"))
    if sections := root.tagged("TreeNodesModel"):
        merged = sections[0].model_copy()
        merged.children = [model for section in sections for model in section.children]
        merged.closing_comments += tuple(
            comment for later in sections[1:] for comment in later.comments + later.closing_comments
        )
        yield from _comments(merged.comments, "")
        yield from _body("models", merged, "", "")
    yield from _comments(root.closing_comments, "")


def _trees(trees: Sequence[Element]) -> Iterator[str]:
    names: set[str] = set()
    for index, tree in enumerate(trees):
        others = dict(tree.attributes)
        name = others.pop("ID", f"BehaviorTree_{index}")
        if name in names:
            problem = f"a second tree is called {quoted(name)}. Rename one."
            raise TreeError(Mistake(tree.file, tree.line, problem))
        names.add(name)
        yield from _comments(tree.comments, "  ")
        yield f"  {_scalar(name)}:"
        if others or tree.text or len(tree.children) != 1 or tree.tagged("BehaviorTree"):
            yield from _body(
                "BehaviorTree", tree.model_copy(update={"attributes": others}), "    ", ""
            )
        else:
            yield from _node(tree.children[0], "    ", "")
            yield from _comments(tree.closing_comments, "    ")


def _node(element: Element, indent: str, dash: str) -> Iterator[str]:
    yield from _comments(element.comments, indent)
    if element.attributes or element.children or element.text:
        yield from _body(element.tag, element, indent, dash)
    else:
        yield f"{indent}{dash}{_scalar(element.tag)}"
        yield from _comments(element.closing_comments, indent + "    ")


def _body(key: str, element: Element, indent: str, dash: str) -> Iterator[str]:
    head, inner = f"{indent}{dash}{_scalar(key)}:", " " * (len(indent + dash) + 2)
    pairs = _pairs(element)
    one_line = f"{head} {_flow(pairs)}"
    if not element.children and len(one_line) <= _WIDTH:
        yield one_line
    else:
        yield head
        yield from (f"{inner}{_scalar(name)}: {_scalar(value)}" for name, value in pairs.items())
        if pairs and element.children:
            yield f"{inner}children:"
            inner += "  "
        for child in element.children:
            yield from _node(child, inner, "- ")
    yield from _comments(element.closing_comments, inner)


def _pairs(element: Element) -> dict[str, str]:
    if "children" in element.attributes:
        problem = "YAML keeps the name 'children' for a node's children. Rename this attribute."
        raise TreeError(Mistake(element.file, element.line, problem))
    return element.attributes | ({TEXT_KEY: element.text} if element.text else {})


def _flow(pairs: dict[str, str]) -> str:
    return f"{{{', '.join(f'{_scalar(name)}: {_scalar(value)}' for name, value in pairs.items())}}}"


def _scalar(text: str) -> str:
    if _PLAIN.fullmatch(text) and text.lower() not in _MEANS_SOMETHING_ELSE:
        return text
    return _escape_unprintable(json.dumps(text, ensure_ascii=False))  # JSON's strings are YAML's


def _comments(comments: Sequence[str], indent: str) -> Iterator[str]:
    """A comment's further lines are indented, which tells them from the next comment."""
    for comment in comments:
        for number, line in enumerate(_escape_unprintable(comment).split("\n")):
            yield f"{indent}#{'   ' if number else ' '}{line}".rstrip()


def _escape_unprintable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
