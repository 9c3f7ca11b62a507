"""The scenes that can be learned from."""

from pathlib import Path

from pegwright.errors import InputError
from pegwright.sim.scene import Scene
from pegwright.sim.scene_file import load_scene


def scene_of_one_part(scene: str | Path | Scene) -> Scene:
    """Tasks, labels and pictures know one peg and one hole, so a kit is refused."""
    loaded = load_scene(scene)
    if len(loaded.parts) > 1:
        raise InputError(
            f"The scene is a kit of {', '.join(loaded.parts)}, and a model learns from one part. "
            "Give a scene with one of them as its `part`. A policy then runs on the whole kit."
        )
    return loaded.model_copy(update={"parts": {}})  # so that a change of `part` reaches the engine
