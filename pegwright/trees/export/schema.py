"""A JSON Schema of YAML tree files, for completion and checking in editors."""

import json
from collections.abc import Collection
from typing import Any

from pegwright.trees.catalogue import NodeType
from pegwright.trees.checks.nodes import LABELS
from pegwright.trees.export.docstrings import node_help, node_notes, port_help
from pegwright.trees.files.model import CATEGORIES
from pegwright.trees.port import Port
from pegwright.trees.runtime.guards import GUARDS

_Schema = dict[str, Any]


def _reference(name: str) -> _Schema:
    return {"$ref": f"#/definitions/{name}"}


_SCALAR: _Schema = {"type": ["string", "number", "boolean", "null"]}
_KEY: _Schema = {
    "anyOf": [
        {"type": ["string", "null"], "pattern": r"^(\{.+\})?$"},
        # An unquoted {key} is a mapping with no value.
        {"type": "object", "maxProperties": 1, "additionalProperties": {"type": "null"}},
    ]
}
_TYPED: dict[object, _Schema] = {
    bool: {"type": "boolean"},
    int: {"type": "integer"},
    float: {"type": "number"},
}


def write_schema(node_types: Collection[NodeType]) -> str:
    bodies = {node_type.tag: _body(node_type) for node_type in node_types}
    bare = [
        {"const": t.tag, "description": _description(t)}
        for t in node_types
        if t.child_counts[0] == 0 and not any(port.is_required for port in t.ports.values())
    ]
    tagged = {
        "type": "object",
        "minProperties": 1,
        "maxProperties": 1,
        "properties": bodies | {tag: {"type": "object"} for tag in (*CATEGORIES, "BehaviorTree")},
        "additionalProperties": False,
    }
    schema = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Pegwright tree file",
        "type": "object",
        "properties": {
            "main": {"type": "string", "description": "The tree to run."},
            "include": {"type": ["array", "string", "null"], "description": "Other tree files."},
            "trees": {"type": "object", "additionalProperties": _reference("node")},
            "models": {"description": "Groot2's TreeNodesModel."},
            "attributes": {"type": "object", "description": "Other attributes of XML's root."},
        },
        "additionalProperties": False,
        "definitions": {
            "node": {"anyOf": [*bare, tagged]},
            "key": _KEY,
            "value": {"anyOf": [_SCALAR, {"type": "array", "items": _SCALAR}, _reference("key")]},
            **{name: _SCALAR | {"description": meaning} for name, meaning in GUARDS.items()},
            **dict.fromkeys(LABELS, _SCALAR),
        },
    }
    return json.dumps(schema, indent=1, ensure_ascii=False) + "\n"


def _description(node_type: NodeType) -> str:
    return "\n".join([node_help(node_type), *node_notes(node_type)])


def _body(node_type: NodeType) -> _Schema:
    """What may follow a tag: a mapping of ports, a list of children, or nothing."""
    properties = {name: _port(node_type, port) for name, port in node_type.ports.items()}
    properties |= {name: _reference(name) for name in (*GUARDS, *LABELS)}
    required = [name for name, port in node_type.ports.items() if port.is_required]
    mapping: _Schema = {"type": "object", "additionalProperties": False}
    alternative: _Schema = {"type": "null"}
    fewest, most = node_type.child_counts
    if node_type.tag == "SubTree":
        properties |= {"ID": {"type": "string"}, "_autoremap": {"type": "boolean"}}
        mapping["additionalProperties"] = _reference("value")
        required = ["ID"]
    elif most != 0:
        alternative = {"type": "array", "items": _reference("node"), "minItems": fewest}
        properties["children"] = alternative = alternative | ({"maxItems": most} if most else {})
    alternatives = [] if required else [alternative]
    required += ["children"] if "children" in properties else []
    mapping |= {"properties": properties, "required": required}
    return {"description": _description(node_type), "anyOf": [mapping, *alternatives]}


def _port(node_type: NodeType, port: Port) -> _Schema:
    default = f", default {port.default_text}" if port.default_text else ""
    description = f"{port_help(node_type, port)} ({port.type.name}{default})".strip()
    if not port.is_input:
        options = [_reference("key")]
    elif port.type.choices:
        options = [{"enum": list(port.type.choices)}, {"type": "number"}, _reference("key")]
    elif port.type.base in _TYPED and not port.type.unit:
        options = [_TYPED[port.type.base], _reference("key")]
    else:
        options = [_reference("value")]
    return {"description": description, "anyOf": options}
