"""Groot2's palettes: a `TreeNodesModel` that lists nodes and their ports."""

import functools
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, get_origin

from annotated_types import Ge

from pegwright.trees.builtin.decorators import StatusName
from pegwright.trees.catalogue import NodeType
from pegwright.trees.checks.definitions import models_in, ports_of_model
from pegwright.trees.export.docstrings import port_help
from pegwright.trees.files.model import CATEGORIES, Element
from pegwright.trees.files.reading import read_with_includes
from pegwright.trees.files.xml_writer import write_xml
from pegwright.trees.mistakes import Report
from pegwright.trees.port import Mark, Port, PortType
from pegwright.units import DIMENSIONS, Unit

_CPP_NAMES = {float: "double", int: "int", bool: "bool", str: "std::string", object: "BT::Any"}
_PYTHON_TYPES: dict[str, Any] = {
    r"|void|(BT::)?(PortInfo::)?Any(TypeAllowed)?": Any,
    r"bool": bool,
    r"float|(long )?double": float,
    r"(signed )?(int|short|long|long long)( int)?|(std::)?int\d+_t": int,
    r"unsigned( int| short| long| long long)*|(std::)?(uint\d+_t|size_t)": Annotated[int, Ge(0)],
    r"(std::)?string|std::(__\w+::)?basic_string<char.*": str,
    r"(BT::)?NodeStatus": StatusName,
}
_MARKS = {"input_port": (), "output_port": (Mark.OUTPUT,)}
# Groot2 has no field for a unit, but it keeps a port's description.
_LEADING_UNIT = re.compile(r"\[(\S+)\]")


def write_palette(node_types: Iterable[NodeType]) -> str:
    """The palette of all but the built-in nodes, which Groot2 knows already."""
    models = [
        _element(t.category, {"ID": t.tag}, [_port_model(t, port) for port in t.ports.values()])
        for t in node_types
        if not t.is_built_in
    ]
    return write_xml(
        _element("root", {"BTCPP_format": "4"}, [_element("TreeNodesModel", {}, models)])
    )


def read_palette(path: Path) -> list[NodeType]:
    """The nodes in a file's `TreeNodesModel`. It cannot say that a port is required."""
    report = Report()
    roots = read_with_includes(path, report)
    models = roots[0].children if roots[0].tag == "TreeNodesModel" else models_in(roots)
    if not models:
        advice = "Export one from Groot2, or with `pegwright nodes --palette`."
        raise report.fatal(str(path), 0, f"no TreeNodesModel with nodes in this file. {advice}")
    report.raise_errors()
    return [
        NodeType(model.node_tag, model.tag, {p.name: p for p in map(_port, ports_of_model(model))})
        for model in models
        if model.tag in CATEGORIES
    ]


def _element(tag: str, attributes: dict[str, str], children: list[Element]) -> Element:
    return Element(tag=tag, file="palette", line=0, attributes=attributes, children=children)


def _port_model(node_type: NodeType, port: Port) -> Element:
    direction = "input" if not port.is_output else "inout" if port.is_input else "output"
    base = str if port.type.choices and get_origin(port.type.base) else port.type.base
    attributes = {"name": port.name, "type": _CPP_NAMES.get(base, port.type.name)}
    if port.default_text:
        attributes["default"] = port.default_text
    model = _element(f"{direction}_port", attributes, [])
    unit = f"[{port.type.unit}] " if port.type.unit else ""
    model.text = f"{unit}{port_help(node_type, port)}".strip()
    return model


def _port(model: Element) -> Port:
    name, default = model.attributes["name"], model.attributes.get("default") or None
    written = _python_type(" ".join(model.attributes.get("type", "").split()))
    metadata = written.metadata + _MARKS.get(model.tag, (Mark.OUTPUT, Mark.INPUT))
    unit = _LEADING_UNIT.match(model.text)
    if unit and unit[1] in DIMENSIONS and written.base is float:
        metadata += (Unit(unit[1]),)
    return Port(name, PortType(written.base, metadata), default, name, model.text)


@functools.cache
def _python_type(cpp_name: str) -> PortType:
    for pattern, annotation in _PYTHON_TYPES.items():
        if re.fullmatch(pattern, cpp_name):
            return PortType.of(annotation)
    # A stand-in for a C++ class: any text may be valid, but it is no other type.
    return PortType(type(cpp_name, (), {"from_text": classmethod(lambda cls, text: cls())}))
