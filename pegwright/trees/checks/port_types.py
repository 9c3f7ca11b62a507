"""Whether two ports can be connected through one key."""

import contextlib
from typing import get_origin

from pegwright.trees.port import Port, PortType


def can_share_a_key(one: Port, other: Port) -> bool:
    if not (one.is_output or other.is_output) or not (one.is_input or other.is_input):
        return _can_feed(one.type, other.type) or _can_feed(other.type, one.type)
    return all(
        _can_feed(writer.type, reader.type)
        for writer, reader in ((one, other), (other, one))
        if writer.is_output and reader.is_input
    )


def _can_feed(source: PortType, target: PortType) -> bool:
    if source.unit and target.unit and source.unit != target.unit:
        return False
    if object in (source.base, target.base) or source.base == target.base:
        return True
    if source.base is str:
        return hasattr(target.base, "from_text") or bool(target.choices)
    if source.is_list and target.is_list:
        return source.item is None or target.item is None or _can_feed(source.item, target.item)
    if source.choices and get_origin(source.base):
        return all(_accepts(target, choice) for choice in source.choices.values())
    if (source.base, target.base) == (int, float):
        return True
    with contextlib.suppress(TypeError):
        return issubclass(
            get_origin(source.base) or source.base, get_origin(target.base) or target.base
        )
    return True  # types too intricate to compare here are checked when the port is read


def _accepts(port_type: PortType, value: object) -> bool:
    try:
        port_type.convert(value)
    except ValueError:
        return False
    return True
