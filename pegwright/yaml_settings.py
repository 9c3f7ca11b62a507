"""Reads YAML files of settings, such as scenes and arms, and reports mistakes with their lines."""

import difflib
from collections.abc import Collection
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from pegwright.errors import InputError, quoted

MAX_BYTES = 100_000
MAX_VALUES = 10_000  # after aliases are expanded

Key = tuple[str | int, ...]
Places = dict[Key, str]  # the file and line of each value
Settings = TypeVar("Settings", bound=BaseModel)


def shipped_names(shipped: Path) -> list[str]:
    return sorted(path.stem for path in shipped.glob("*.yaml"))


def find_settings(kind: str, shipped: Path, name: str, folder: Path, where: str) -> Path:
    """The file of this name in `shipped`, or this path from `folder`. `kind` is as in "scene"."""
    names = shipped_names(shipped)
    if name.lower() in names:
        return shipped / f"{name.lower()}.yaml"
    if (folder / name).is_file():
        return folder / name
    raise InputError(
        f"{where}There is no {kind} {quoted(name)}. Give a file, or one of: {', '.join(names)}."
    )


def read_settings(
    path: Path, kind: str, first_line: str, names: Collection[str] = ()
) -> tuple[dict[str, Any], Places]:
    """`kind` is as in "a scene". All text is put in lower case, but for the top keys in `names`.

    Scalars stay text until their type is known: YAML would read 010 as 8 and 1e-4 as a word.
    """
    places: Places = {}

    def plain(node: yaml.Node, key: Key) -> Any:
        where = places.setdefault(key, f"{path}:{node.start_mark.line + 1}")
        if len(places) > MAX_VALUES:
            raise InputError(f"{where}: {kind} may have up to {MAX_VALUES:,} values.")
        if isinstance(node, yaml.SequenceNode):
            return [plain(item, (*key, i)) for i, item in enumerate(node.value)]
        if isinstance(node, yaml.ScalarNode):
            return node.value if len(key) == 1 and key[0] in names else node.value.lower()
        mapping = {}
        for name_node, value in node.value:
            where = f"{path}:{name_node.start_mark.line + 1}"
            if not isinstance(name_node, yaml.ScalarNode):
                raise InputError(f"{where}: a key must be a plain word.")
            name = name_node.value.lower()
            if name in mapping:
                raise InputError(f"{where}: '{name}' is given twice. Keep one.")
            places[*key, name] = where
            mapping[name] = plain(value, (*key, name))
        return mapping

    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}:1: {kind} may have up to {MAX_BYTES:,} bytes.")
        root = yaml.compose(path.read_bytes(), yaml.SafeLoader)
        if not isinstance(root, yaml.MappingNode):
            raise InputError(f"{path}:1: this is not {kind}. Start with '{first_line}'.")
        return plain(root, ()), places
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{path}:{line}: this is not valid YAML: {error.problem}.") from None
    except yaml.YAMLError:
        raise InputError(f"{path}:1: this is not text. Save it as UTF-8.") from None
    except RecursionError:
        raise InputError(f"{path}:1: the values are nested too deeply for {kind}.") from None


def merged(base: Any, changes: Any) -> Any:
    """Mappings merge key by key, and all else replaces."""
    if isinstance(base, dict) and isinstance(changes, dict):
        return base | {name: merged(base.get(name), value) for name, value in changes.items()}
    return changes


def validated(
    model: type[Settings], values: dict[str, Any], places: Places, kind: str, extend: str = ""
) -> Settings:
    """`extend` names a file of this kind that would supply missing keys, if `extends` exists."""
    try:
        return model.model_validate(values)
    except ValidationError as invalid:
        # A union reports once for each of its members, and a list again for its bad item.
        mistakes: dict[Key, str] = {}
        for error in invalid.errors():
            key = error["loc"]
            while key not in places:
                key = key[:-1]
            if not any(reported[: len(key)] == key for reported in mistakes):
                mistakes[key] = f"{places[key]}: {_explain(model, error, key, kind, extend)}"
        raise InputError("\n".join(mistakes.values())) from None


def _explain(model: type[BaseModel], error: ErrorDetails, key: Key, kind: str, extend: str) -> str:
    name = ".".join(str(part) for part in key) or kind.split()[-1]
    if error["type"] == "extra_forbidden":
        schema = model.model_json_schema()
        specs = schema, *schema.get("$defs", {}).values()
        known = {k for spec in specs for k in spec.get("properties", ())} - {key[-1]}
        close = difflib.get_close_matches(str(key[-1]), [*known, *["extends"] * bool(extend)], n=1)
        return f"{kind} has no key '{name}'." + (f" Did you mean '{close[0]}'?" if close else "")
    if error["type"] == "missing" and isinstance(error["loc"][-1], str):
        remedy = f" Add 'extends: {extend}' to take the rest from there."
        return f"{name} lacks '{error['loc'][-1]}'.{remedy if extend and not key else ''}"
    message = error["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    found = f" is '{error['input']}'" if isinstance(error["input"], str) else ""
    return f"{name}{found}: {'it needs more numbers' if error['type'] == 'missing' else message}."
