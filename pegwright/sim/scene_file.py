"""Reads scene files, following `extends`, and reports mistakes with their lines."""

from pathlib import Path
from typing import Any

from pegwright.errors import InputError
from pegwright.sim.scene import Scene
from pegwright.yaml_settings import Places, merged, read_settings, validated

SHIPPED = Path(__file__).with_name("scenes")


def shipped_scenes() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.yaml"))


def load_scene(scene: str | Path | Scene) -> Scene:
    """The scene with this shipped name or path."""
    if isinstance(scene, Scene):
        return scene
    values, places = _read(_find(str(scene), Path(), ""), ())
    return validated(Scene, values, places, "a scene", extend="paper")


def _find(name: str, folder: Path, where: str) -> Path:
    if name.lower() in shipped_scenes():
        return SHIPPED / f"{name.lower()}.yaml"
    if (folder / name).is_file():
        return folder / name
    raise InputError(
        f"{where}There is no scene '{name}'. Give a file, or one of: {', '.join(shipped_scenes())}."
    )


def _read(path: Path, extended_by: tuple[Path, ...]) -> tuple[dict[str, Any], Places]:
    if path.resolve() in extended_by:
        raise InputError(f"{path}:1: the scene extends itself. Extend a shipped scene instead.")
    values, places = read_settings(path, "a scene", "extends: paper", ("extends", "arm"))
    if "arm" in values:
        from pegwright.sim.arm_file import load_arm

        values["arm"] = load_arm(str(values["arm"]), path.parent, f"{places['arm',]}: ")
    if "extends" not in values:
        return values, places
    parent = _find(str(values.pop("extends")), path.parent, f"{places['extends',]}: ")
    inherited, its_places = _read(parent, (*extended_by, path.resolve()))
    # An inherited placement that the new arm or parts do not suit is their mistake.
    changed = [places[key,] for key in ("arm", "part", "parts") if key in values]
    blamed: Places = {("placement",): changed[-1]} if changed else {}
    return merged(inherited, values), its_places | blamed | places
