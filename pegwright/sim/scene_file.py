"""Reads scene files, following `extends`, and reports mistakes with their lines."""

import difflib
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from pegwright.errors import InputError
from pegwright.sim.scene import Scene

SHIPPED = Path(__file__).with_name("scenes")
MAX_BYTES = 100_000
MAX_VALUES = 10_000  # after aliases are expanded

Key = tuple[str | int, ...]


def shipped_scenes() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.yaml"))


def load_scene(scene: str | Path | Scene) -> Scene:
    """The scene with this shipped name or path."""
    if isinstance(scene, Scene):
        return scene
    places: dict[Key, str] = {}
    values = _read(_find(str(scene), Path(), ""), places, ())
    try:
        return Scene.model_validate(values)
    except ValidationError as invalid:
        # A union reports once for each of its members, and a list again for its bad item.
        mistakes: dict[Key, str] = {}
        for error in invalid.errors():
            key = error["loc"]
            while key not in places:
                key = key[:-1]
            if not any(reported[: len(key)] == key for reported in mistakes):
                mistakes[key] = f"{places[key]}: {_explain(error, key)}"
        raise InputError("\n".join(mistakes.values())) from None


def _find(name: str, folder: Path, where: str) -> Path:
    if name.lower() in shipped_scenes():
        return SHIPPED / f"{name.lower()}.yaml"
    if (folder / name).is_file():
        return folder / name
    raise InputError(
        f"{where}There is no scene '{name}'. Give a file, or one of: {', '.join(shipped_scenes())}."
    )


def _read(path: Path, places: dict[Key, str], extended_by: tuple[Path, ...]) -> dict[str, Any]:
    if path.resolve() in extended_by:
        raise InputError(f"{path}:1: the scene extends itself. Extend a shipped scene instead.")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}:1: a scene may have up to {MAX_BYTES:,} bytes.")
    own_places: dict[Key, str] = {}
    try:
        root = yaml.compose(path.read_bytes(), yaml.SafeLoader)
        if not isinstance(root, yaml.MappingNode):
            raise InputError(f"{path}:1: this is not a scene. Start with 'extends: paper'.")
        values: dict[str, Any] = _plain(root, (), path, own_places)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{path}:{line}: this is not valid YAML: {error.problem}.") from None
    except yaml.YAMLError:
        raise InputError(f"{path}:1: this is not text. Save the scene as UTF-8.") from None
    except RecursionError:
        raise InputError(f"{path}:1: the values are nested too deeply for a scene.") from None
    if "extends" in values:
        parent = _find(str(values.pop("extends")), path.parent, f"{own_places['extends',]}: ")
        values = _merged(_read(parent, places, (*extended_by, path.resolve())), values)
    places.update(own_places)
    return values


def _plain(node: yaml.Node, key: Key, path: Path, places: dict[Key, str]) -> Any:
    """Scalars stay text until their type is known: YAML would read 010 as 8 and 1e-4 as a word."""
    where = places.setdefault(key, f"{path}:{node.start_mark.line + 1}")
    if len(places) > MAX_VALUES:
        raise InputError(f"{where}: a scene may have up to {MAX_VALUES:,} values.")
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, (*key, i), path, places) for i, item in enumerate(node.value)]
    if isinstance(node, yaml.ScalarNode):
        return node.value if key == ("extends",) else node.value.lower()
    mapping = {}
    for name_node, value in node.value:
        where = f"{path}:{name_node.start_mark.line + 1}"
        if not isinstance(name_node, yaml.ScalarNode):
            raise InputError(f"{where}: a key must be a plain word.")
        name = name_node.value.lower()
        if name in mapping:
            raise InputError(f"{where}: '{name}' is given twice. Keep one.")
        places[*key, name] = where
        mapping[name] = _plain(value, (*key, name), path, places)
    return mapping


def _merged(base: Any, changes: Any) -> Any:
    if isinstance(base, dict) and isinstance(changes, dict):
        return base | {name: _merged(base.get(name), value) for name, value in changes.items()}
    return changes


def _explain(error: ErrorDetails, key: Key) -> str:
    name = ".".join(str(part) for part in key) or "scene"
    if error["type"] == "extra_forbidden":
        schema = Scene.model_json_schema()
        known = {k for spec in (schema, *schema["$defs"].values()) for k in spec["properties"]}
        close = difflib.get_close_matches(str(key[-1]), known - {key[-1]} | {"extends"}, n=1)
        return f"a scene has no key '{name}'." + (f" Did you mean '{close[0]}'?" if close else "")
    if error["type"] == "missing":
        remedy = "" if key else " Add 'extends: paper' to take the rest from that scene."
        return f"{name} lacks '{error['loc'][-1]}'.{remedy}"
    message = error["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    found = f" is '{error['input']}'" if isinstance(error["input"], str) else ""
    return f"{name}{found}: {message}."
