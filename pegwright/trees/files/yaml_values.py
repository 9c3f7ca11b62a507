"""Reads YAML as text, lists and mappings that know their lines. It builds no other objects."""

from dataclasses import dataclass
from typing import Any

import yaml

from pegwright.errors import indentation_advice, quoted
from pegwright.trees.limits import MAX_BYTES, MAX_DEPTH, MAX_NODES, TOO_DEEP
from pegwright.trees.mistakes import Report

LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)

_DEEPEST = 3 * MAX_DEPTH + 8  # a node takes up to three levels: its tag, its ports, its children
_MOST_VALUES = 10 * MAX_NODES
_TOO_LARGE = (
    f"the file is past the limit of {MAX_NODES:,} nodes or {MAX_BYTES // 10**6} MB, "
    "with any aliases expanded."
)
_QUOTE_IT = "Put quotes round a script, a {@key}, or any value with : # , ! & * or @ in it."


@dataclass(slots=True)
class Value:
    """Text, a list or a mapping. A mapping keeps each key's own `Value`, for its line."""

    content: "str | list[Value] | dict[str, tuple[Value, Value]]"
    line: int
    column: int
    is_quoted: bool = False


@dataclass(slots=True)
class _Unfinished:
    value: Value
    items: list[Value]
    anchor: str | None
    count_before: int
    length_before: int


def read_values(text: str, file: str, report: Report) -> Value | None:
    """The file's one document, or None if it is empty. Raises TreeError if it is not YAML."""
    try:
        return _Composer(file, report).compose(text)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 0
        if "nesting depth" in str(error.problem):  # libyaml's look-ahead got there first
            raise report.fatal(file, line, TOO_DEEP) from None
        advice = f"{indentation_advice(text, line)}\n  {_QUOTE_IT}"
        raise report.fatal(file, line, f"not valid YAML: {error.problem}. {advice}") from None
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1
        raise report.fatal(file, line, f"not valid YAML: {error.reason}.") from None


class _Composer:
    """Works from events, so that it can stop at a limit before libyaml's stack overflows."""

    def __init__(self, file: str, report: Report) -> None:
        self._file = file
        self._report = report
        self._anchors: dict[str, tuple[Value, int, int]] = {}
        self._count = 0
        self._length = 0

    def compose(self, text: str) -> Value | None:
        documents: list[Value] = []
        items = documents
        unfinished: list[_Unfinished] = []
        for event in iter(LOADER(text).get_event, None):
            kind = type(event)
            if kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                self._finish(unfinished.pop(), is_mapping=kind is yaml.MappingEndEvent)
                items = unfinished[-1].items if unfinished else documents
                continue
            if not isinstance(event, yaml.NodeEvent):
                continue
            mark: Any = event.start_mark
            value = Value("", mark.line + 1, mark.column)
            self._count += 1
            if isinstance(event, yaml.AliasEvent):
                value = self._follow(event.anchor, value.line)
            elif event.tag is not None:  # type: ignore[attr-defined]
                message = "YAML takes a value that starts with '!' for a tag. Put quotes round it."
                self._report.error(self._file, value.line, message)
            items.append(value)
            if isinstance(event, yaml.ScalarEvent):
                value.content, value.is_quoted = event.value, bool(event.style)
                self._length += len(event.value)
                if event.anchor:
                    self._anchors[event.anchor] = (value, 1, len(event.value))
            elif isinstance(event, yaml.CollectionStartEvent):
                items = []
                unfinished.append(
                    _Unfinished(value, items, event.anchor, self._count, self._length)
                )
            if len(unfinished) > _DEEPEST:
                raise self._report.fatal(self._file, value.line, TOO_DEEP)
            if self._count > _MOST_VALUES or self._length > MAX_BYTES:
                raise self._report.fatal(self._file, mark.line + 1, _TOO_LARGE)
        documents = [document for document in documents if document.content != ""]
        if len(documents) > 1:
            message = "a second YAML document starts here. Put all trees under one 'trees'."
            raise self._report.fatal(self._file, documents[1].line, message)
        return documents[0] if documents else None

    def _follow(self, anchor: str | None, line: int) -> Value:
        if anchor not in self._anchors:
            message = f"no anchor &{anchor} ends before this alias. {_QUOTE_IT}"
            raise self._report.fatal(self._file, line, message)
        value, count, length = self._anchors[anchor]
        self._count += count
        self._length += length
        return value

    def _finish(self, done: _Unfinished, is_mapping: bool) -> None:
        done.value.content = self._pair_up(done.items) if is_mapping else done.items
        if done.anchor:
            size = (self._count - done.count_before, self._length - done.length_before)
            self._anchors[done.anchor] = (done.value, *size)

    def _pair_up(self, items: list[Value]) -> dict[str, tuple[Value, Value]]:
        pairs: dict[str, tuple[Value, Value]] = {}
        for key, value in zip(items[::2], items[1::2], strict=True):
            if not isinstance(key.content, str):
                message = (
                    "a list or a mapping stands where a name belongs. A key has single braces."
                )
                self._report.error(self._file, key.line, message)
            elif key.content in pairs:
                self._report.error(
                    self._file,
                    key.line,
                    f"duplicate key {quoted(key.content)}, first on line "
                    f"{pairs[key.content][0].line}. Remove one; children go in a list, with '- '.",
                )
            else:
                pairs[key.content] = (key, value)
        if "<<" not in pairs or pairs["<<"][0].is_quoted:
            return pairs
        return self._merge(pairs.pop("<<")[1]) | pairs

    def _merge(self, sources: Value) -> dict[str, tuple[Value, Value]]:
        """What `<<` brings. The first mapping that has a key gives its value."""
        pairs: dict[str, tuple[Value, Value]] = {}
        for source in reversed(sources.content) if isinstance(sources.content, list) else [sources]:
            if isinstance(source.content, dict):
                pairs |= source.content
            else:
                self._report.error(self._file, source.line, "'<<' needs a mapping to merge.")
        return pairs
