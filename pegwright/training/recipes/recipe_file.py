"""Reads recipe files, following `extends`, and reports mistakes with their lines."""

import re
from pathlib import Path
from typing import Any

from pydantic import Field

from pegwright.cell.spec import Spec
from pegwright.errors import InputError, quoted
from pegwright.training.recipes.lesson import Lesson, settings_of
from pegwright.training.task_checks import TAKEN_NAMES, mistake_in_centre, mistake_in_scale
from pegwright.training.tasks import TASKS
from pegwright.yaml_settings import Key, Kind, Places, merged, read_with_bases, validated

_KIND = Kind("a recipe", Path(__file__).with_name("library"), "extends: paper", ("extends",))


class _File(Spec):
    extends: str | None = None
    every_policy: dict[str, Any] = Field(default_factory=dict)
    policies: dict[str, dict[str, Any]] = Field(default_factory=dict)


def shipped_recipes() -> list[str]:
    return _KIND.shipped_names


def load_recipe(recipe: str | Path) -> dict[str, Lesson]:
    """The policies, by name, of the recipe with this shipped name or path."""
    read = read_with_bases(_KIND, recipe)
    files = [(validated(_File, values, places, _KIND), places) for _, values, places in read]
    names = dict.fromkeys(name for file, _ in files for name in file.policies)
    if not names:
        raise InputError(f"{read[-1].path}:1: the recipe has no policies. Add 'extends: default'.")
    return {name: _lesson(name, files) for name in names}


def _lesson(name: str, files: list[tuple[_File, Places]]) -> Lesson:
    """A later file overrides an earlier, and within a file a policy overrides `every_policy`."""
    values: dict[str, Any] = {}
    places: Places = {}
    begun = False
    for file, its_places in files:
        values = merged(merged(values, file.every_policy), file.policies.get(name, {}))
        own = _below(its_places, ("policies", name))
        if own and not begun:  # what a new policy lacks is its own mistake, not an earlier file's
            places |= dict.fromkeys([("paper",), ("interface",)], own[()])
        places |= _below(its_places, ("every_policy",)) | own
        begun |= bool(own)
    if not re.fullmatch(r"[a-z][a-z0-9_-]*", name) or name in TAKEN_NAMES:
        raise InputError(
            f"{places[()]}: a policy cannot be called {quoted(name)}. Use a word of letters, "
            f"digits, - and _, other than {', '.join(TAKEN_NAMES)}."
        )
    if "name" in values:
        raise InputError(f"{places['name',]}: a policy's name is its key. Leave 'name' out.")
    if "paper" not in values:
        if name not in TASKS:
            raise InputError(
                f"{places[()]}: there is no shipped task {quoted(name)}. "
                f"Call it one of {', '.join(TASKS)}, or describe its task under 'paper'."
            )
        values = merged(settings_of(TASKS[name]), values)
    lesson = validated(Lesson, values | {"name": name}, places, _KIND)
    mistakes = {("scales", key): mistake_in_scale(key, rows) for key, rows in lesson.scales.items()}
    mistakes |= {("centres", k): mistake_in_centre(k, row) for k, row in lesson.centres.items()}
    for key, mistake in mistakes.items():
        if mistake:
            raise InputError(f"{places[key]}: the recipe {mistake}")
    return lesson


def _below(places: Places, top: Key) -> Places:
    return {key[len(top) :]: place for key, place in places.items() if key[: len(top)] == top}
