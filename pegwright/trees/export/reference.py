"""The list of nodes and their ports, for a terminal or for the manual."""

import textwrap
from collections.abc import Collection, Iterator

from pegwright.trees.catalogue import NodeType
from pegwright.trees.export.docstrings import node_help, node_notes, port_help
from pegwright.trees.port import Port

_INTRODUCTION = """\
# Nodes

Generated from the node classes by `pegwright nodes --markdown docs/nodes.md --force`.
[Trees](trees.md) explains how to use them. A number without a unit is in the unit in brackets.
"""


def write_listing(node_types: Collection[NodeType]) -> str:
    lines = []
    for heading, group in _groups(node_types):
        lines += [heading, ""]
        for node_type in group:
            lines += [f"  {node_type.tag}", *_wrap(node_help(node_type), 4)]
            lines += [line for note in node_notes(node_type) for line in _wrap(note, 4)]
            for port in node_type.ports.values():
                name, port_type, default, meaning = _describe(node_type, port)
                given = f"default {default}" if port.default_text else default
                lines += [f"      {name}: {port_type}, {given}", *_wrap(meaning, 10)]
            lines.append("")
    return "\n".join(lines)


def write_markdown(node_types: Collection[NodeType]) -> str:
    blocks = [_INTRODUCTION.rstrip()]
    for heading, group in _groups(node_types):
        blocks.append(f"## {heading}")
        for node_type in group:
            notes = "\n".join(f"- {note}" for note in node_notes(node_type))
            blocks += [f"### {node_type.tag}", node_help(node_type), notes, _table(node_type)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _groups(node_types: Collection[NodeType]) -> Iterator[tuple[str, list[NodeType]]]:
    for is_built_in in (False, True):
        for category in ("Action", "Condition", "Control", "Decorator"):
            group = [
                t for t in node_types if (t.is_built_in, t.category) == (is_built_in, category)
            ]
            if group:
                yield f"Built-in {category.lower()}s" if is_built_in else f"{category}s", group


def _describe(node_type: NodeType, port: Port) -> tuple[str, str, str, str]:
    """Name, type, default and meaning."""
    direction = "" if not port.is_output else "in/out " if port.is_input else "out "
    port_type = ", ".join([direction + port.type.name, *port.type.bounds])
    default = "required" if port.is_required else port.default_text or "optional"
    return port.name, port_type, default, port_help(node_type, port)


def _wrap(text: str, indent: int) -> list[str]:
    return [" " * indent + line for line in textwrap.wrap(text, 80 - indent)]


def _table(node_type: NodeType) -> str:
    if not node_type.ports:
        return ""
    rows: list[tuple[str, ...]] = [("Port", "Type", "Default", "Meaning"), ("---",) * 4]
    for port in node_type.ports.values():
        name, *others = _describe(node_type, port)
        rows.append((f"`{name}`", *(cell.replace("|", "\\|") for cell in others)))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
