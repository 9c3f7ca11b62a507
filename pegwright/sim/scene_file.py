"""Reads scene files."""

from pathlib import Path
from typing import Any

from pegwright.sim.scene import Scene
from pegwright.yaml_settings import Kind, Places, merged, read_with_bases, validated

_KIND = Kind("a scene", Path(__file__).with_name("scenes"), "extends: paper", ("extends", "arm"))


def shipped_scenes() -> list[str]:
    return _KIND.shipped_names


def load_scene(scene: str | Path | Scene) -> Scene:
    """The scene with this shipped name or path."""
    if isinstance(scene, Scene):
        return scene
    values: dict[str, Any] = {}
    places: Places = {}
    for path, changes, its_places in read_with_bases(_KIND, scene):
        changes.pop("extends", None)
        if "arm" in changes:
            from pegwright.sim.arm_file import load_arm

            changes["arm"] = load_arm(changes["arm"], path.parent, f"{its_places['arm',]}: ")
        # An inherited placement that the new arm or parts do not suit is their mistake.
        for key in ("arm", "part", "parts"):
            if key in changes and "placement" in values:
                places["placement",] = its_places[key,]
        values, places = merged(values, changes), places | its_places
    return validated(Scene, values, places, _KIND, extend="paper")
