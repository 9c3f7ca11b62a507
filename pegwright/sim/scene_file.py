"""Reads scene files, following `extends`, and reports mistakes with their lines."""

from pathlib import Path
from typing import Any

from pegwright.errors import InputError
from pegwright.sim.scene import Scene
from pegwright.yaml_settings import (
    Places,
    find_settings,
    merged,
    read_settings,
    shipped_names,
    validated,
)

SHIPPED = Path(__file__).with_name("scenes")


def shipped_scenes() -> list[str]:
    return shipped_names(SHIPPED)


def load_scene(scene: str | Path | Scene) -> Scene:
    """The scene with this shipped name or path."""
    if isinstance(scene, Scene):
        return scene
    values, places = _read(find_settings("scene", SHIPPED, str(scene), Path(), ""), ())
    return validated(Scene, values, places, "a scene", extend="paper")


def _read(path: Path, extended_by: tuple[Path, ...]) -> tuple[dict[str, Any], Places]:
    if path.resolve() in extended_by:
        raise InputError(f"{path}:1: the scene extends itself. Extend a shipped scene instead.")
    values, places = read_settings(path, "a scene", "extends: paper", ("extends", "arm"))
    if "arm" in values:
        from pegwright.sim.arm_file import load_arm

        values["arm"] = load_arm(str(values["arm"]), path.parent, f"{places['arm',]}: ")
    if "extends" not in values:
        return values, places
    parent = find_settings(
        "scene", SHIPPED, str(values.pop("extends")), path.parent, f"{places['extends',]}: "
    )
    inherited, its_places = _read(parent, (*extended_by, path.resolve()))
    # An inherited placement that the new arm or parts do not suit is their mistake.
    changed = [places[key,] for key in ("arm", "part", "parts") if key in values]
    blamed: Places = {("placement",): changed[-1]} if changed else {}
    return merged(inherited, values), its_places | blamed | places
