"""Reads YAML files of settings, such as scenes and arms, and reports mistakes with their lines."""

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from pegwright.errors import InputError, indentation_advice, is_file, printable, quoted, suggest
from pegwright.input_files import read_file

MAX_BYTES = 100_000
MAX_VALUES = 10_000  # after aliases are expanded
_MOST_MISTAKES = 20
_WORDING = {  # in place of pydantic's
    "missing": "it needs more numbers",
    "tuple_type": "it should be a list, in square brackets",
    "float_parsing": "it should be a number, such as 0.5, with no unit",
}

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
        root = yaml.compose(read_file(path, MAX_BYTES), yaml.SafeLoader)
        if not isinstance(root, yaml.MappingNode):
            raise InputError(
                f"{path}:1: this is not {kind.called}. Start with '{kind.first_line}'."
            )
        return _plain_file(kind, path, root)
    except yaml.MarkedYAMLError as error:
        mark: Any = error.problem_mark
        problem = ", ".join(filter(None, (error.context, error.problem)))
        advice = indentation_advice(mark.buffer, mark.line + 1)
        raise InputError(f"{path}:{mark.line + 1}: not valid YAML: {problem}. {advice}") from None
    except yaml.YAMLError:
        raise InputError(f"{path}:1: this is not text. Save it as UTF-8.") from None
    except RecursionError:
        raise InputError(f"{path}:1: the values are nested too deeply for {kind.called}.") from None


def _find(kind: Kind, name: object, folder: Path, where: str) -> Path:
    if str(name).lower() in kind.shipped_names:
        return kind.shipped / f"{str(name).lower()}.yaml"
    if is_file(folder / str(name)):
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
        errors = invalid.errors()
    known = [*_keys_in(model), *["extends"] * bool(extend)]
    mistakes = []
    for key, error in _one_for_each_place(errors, places).items():
        name = _dotted(key) or kind.noun
        if error["type"] == "extra_forbidden":
            what = f"{kind.called} has no key {quoted(name)}.{_advice(key, known, places)}"
        elif error["type"] == "missing" and isinstance(error["loc"][-1], str):
            remedy = f" Add 'extends: {extend}' to take the rest from there."
            what = f"{name} lacks '{error['loc'][-1]}'.{remedy if extend and not key else ''}"
        else:
            what = name + _complaint(error)
        mistakes.append(printable(f"{places[key]}: {what}"))
    raise InputError("\n".join(mistakes))


def _one_for_each_place(errors: list[ErrorDetails], places: Places) -> dict[Key, ErrorDetails]:
    found: dict[Key, ErrorDetails] = {}
    for error in errors:
        key = error["loc"]
        while key not in places:
            key = key[:-1]
        is_echo = key and any(other[: len(key)] == key for other in found)  # a list's, of its item
        if key in found:  # of a union's members, the one that got furthest was meant
            found[key] = max(found[key], error, key=lambda rival: len(rival["loc"]))
        elif len(found) < _MOST_MISTAKES and not is_echo:
            found[key] = error
    return found


def _keys_in(model: type[BaseModel]) -> list[str]:
    """At any depth."""
    schema = model.model_json_schema()
    specs = schema, *schema.get("$defs", {}).values()
    return [key for spec in specs for key in spec.get("properties", ())]


def _advice(key: Key, known: list[str], places: Places) -> str:
    """For a key that is misspelt, or in the wrong section."""
    if key[-1] not in known:
        return suggest(str(key[-1]), known)
    namesakes = (other for other in places if other != key and other[-1:] == key[-1:])
    home = next(namesakes, None)
    return f" Did you mean '{_dotted(home)}'?" if home else " It belongs in another section."


def _complaint(error: ErrorDetails) -> str:
    message = error["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    found = f" is {quoted(error['input'])}" if isinstance(error["input"], str) else ""
    return f"{found}: {_WORDING.get(error['type'], message)}."


def _dotted(key: Key) -> str:
    return ".".join(map(str, key))
