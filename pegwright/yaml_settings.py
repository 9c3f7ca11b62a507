"""Reads YAML files of settings, such as scenes and arms, and reports mistakes with their lines."""

import functools
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from pegwright.errors import InputError, printable, quoted, suggest

MAX_BYTES = 100_000
MAX_VALUES = 10_000  # after aliases are expanded
_MOST_MISTAKES = 20

Key = tuple[str | int, ...]
Places = dict[Key, str]  # the file and line of each value
Settings = TypeVar("Settings", bound=BaseModel)


@dataclass(frozen=True)
class Kind:
    """A kind of settings file."""

    called: str  # as in "a scene"
    shipped: Path  # the folder of those that have a name
    first_line: str
    cased: tuple[str, ...]  # the top keys whose text keeps its case
    built_in: tuple[str, ...] = ()  # names that have no file

    @property
    def noun(self) -> str:
        return self.called.split()[-1]

    @property
    def shipped_names(self) -> list[str]:
        return sorted(path.stem for path in self.shipped.glob("*.yaml"))


class SettingsFile(NamedTuple):
    path: Path
    values: dict[str, Any]
    places: Places


def read_with_bases(kind: Kind, name: str | Path) -> list[SettingsFile]:
    """The file with this shipped name or path comes last, after those that it extends."""
    file = read_settings(kind, str(name))
    files = {file.path.resolve(): file}
    while "extends" in file.values:
        where = f"{file.places['extends',]}: "
        file = read_settings(kind, file.values["extends"], file.path.parent, where)
        if files.setdefault(file.path.resolve(), file) is not file:
            raise InputError(
                f"{where}the {kind.noun} extends itself. Extend a shipped {kind.noun} instead."
            )
    return list(reversed(files.values()))


def read_settings(kind: Kind, name: object, folder: Path = Path(), where: str = "") -> SettingsFile:
    """The file with this shipped name, or this path from `folder`, which was named at `where`."""
    path = _find(kind, name, folder, where)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}:1: {kind.called} may have up to {MAX_BYTES:,} bytes.")
        root = yaml.compose(path.read_bytes(), yaml.SafeLoader)
        if not isinstance(root, yaml.MappingNode):
            raise InputError(
                f"{path}:1: this is not {kind.called}. Start with '{kind.first_line}'."
            )
        return _plain_file(kind, path, root)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{path}:{line}: this is not valid YAML: {error.problem}.") from None
    except yaml.YAMLError:
        raise InputError(f"{path}:1: this is not text. Save it as UTF-8.") from None
    except RecursionError:
        raise InputError(f"{path}:1: the values are nested too deeply for {kind.called}.") from None


def _find(kind: Kind, name: object, folder: Path, where: str) -> Path:
    if str(name).lower() in kind.shipped_names:
        return kind.shipped / f"{str(name).lower()}.yaml"
    if os.path.isfile(folder / str(name)):  # noqa: PTH113 (Path.is_file raises on an overlong name)
        return folder / str(name)
    names = ", ".join([*kind.built_in, *kind.shipped_names])
    raise InputError(
        f"{where}There is no {kind.noun} {quoted(name or '')}. Give a file, or one of: {names}."
    )


def _plain_file(kind: Kind, path: Path, root: yaml.MappingNode) -> SettingsFile:
    """Scalars stay text until their type is known: YAML would read 010 as 8 and 1e-4 as a word."""
    places: Places = {}
    lower = functools.cache(str.lower)  # so that aliases of a long text share it

    def plain(node: yaml.Node, key: Key) -> Any:
        where = places.setdefault(key, f"{path}:{node.start_mark.line + 1}")
        if len(places) > MAX_VALUES:
            raise InputError(f"{where}: {kind.called} may have up to {MAX_VALUES:,} values.")
        if isinstance(node, yaml.SequenceNode):
            return [plain(item, (*key, i)) for i, item in enumerate(node.value)]
        if isinstance(node, yaml.ScalarNode):
            if node.tag == "tag:yaml.org,2002:null":
                return None if node.value else {}  # a section whose lines are all commented out
            return node.value if len(key) == 1 and key[0] in kind.cased else lower(node.value)
        mapping = {}
        for name_node, value in node.value:
            where = f"{path}:{name_node.start_mark.line + 1}"
            if not isinstance(name_node, yaml.ScalarNode):
                raise InputError(f"{where}: a key must be a plain word.")
            name = lower(name_node.value)
            if name in mapping:
                raise InputError(f"{where}: {quoted(name)} is given twice. Keep one.")
            places[*key, name] = where
            mapping[name] = plain(value, (*key, name))
        return mapping

    return SettingsFile(path, plain(root, ()), places)


def merged(base: Any, changes: Any) -> Any:
    """Mappings merge key by key, and all else replaces."""
    if isinstance(base, dict) and isinstance(changes, dict):
        return base | {name: merged(base.get(name), value) for name, value in changes.items()}
    return changes


def validated(
    model: type[Settings], values: dict[str, Any], places: Places, kind: Kind, extend: str = ""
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
            if len(mistakes) < _MOST_MISTAKES and all(k[: len(key)] != key for k in mistakes):
                mistakes[key] = f"{places[key]}: {_explain(model, error, key, kind, extend)}"
        raise InputError("\n".join(map(printable, mistakes.values()))) from None


def _explain(model: type[BaseModel], error: ErrorDetails, key: Key, kind: Kind, extend: str) -> str:
    name = ".".join(str(part) for part in key) or kind.noun
    if error["type"] == "extra_forbidden":
        schema = model.model_json_schema()
        specs = schema, *schema.get("$defs", {}).values()
        known = [k for spec in specs for k in spec.get("properties", ())]
        nearest = suggest(str(key[-1]), [*known, "extends"] if extend else known)
        return f"{kind.called} has no key {quoted(name)}.{nearest}"
    if error["type"] == "missing" and isinstance(error["loc"][-1], str):
        remedy = f" Add 'extends: {extend}' to take the rest from there."
        return f"{name} lacks '{error['loc'][-1]}'.{remedy if extend and not key else ''}"
    message = error["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    found = f" is {quoted(error['input'])}" if isinstance(error["input"], str) else ""
    return f"{name}{found}: {'it needs more numbers' if error['type'] == 'missing' else message}."
