"""The tasks behind the shipped policies, and those that plug-ins bring."""

import inspect
from collections.abc import Collection, Sequence
from pathlib import Path
from types import ModuleType

from pegwright.errors import InputError, quoted, suggest
from pegwright.training.task import Task
from pegwright.training.task_checks import check_task, place_of
from pegwright.training.tasks.align import AlignTask
from pegwright.training.tasks.insert import InsertTask
from pegwright.training.tasks.pick import PickTask
from pegwright.trees.plugins import plugin_modules

TASKS: dict[str, type[Task]] = {task.name: task for task in (PickTask, AlignTask, InsertTask)}


def known_tasks(plugins: Sequence[str | Path] = ()) -> dict[str, type[Task]]:
    """By name: the shipped tasks, and those of the given and the installed plug-ins."""
    tasks = dict(TASKS)
    for module in plugin_modules(plugins):
        for kind in _tasks_in(module):
            check_task(kind)
            if tasks.setdefault(kind.name, kind) is not kind:
                raise InputError(
                    f"{place_of(kind)} has the name '{kind.name}', and so has "
                    f'{place_of(tasks[kind.name])}. Rename one, or give it name = "another".'
                )
    return tasks


def find_task(task: str | type[Task], plugins: Sequence[str | Path] = ()) -> type[Task]:
    """Checks a task's class, or finds it by its name."""
    if not isinstance(task, str):
        check_task(task)
        return task
    tasks = known_tasks(plugins)
    if task not in tasks:
        raise unknown_task(task, tasks)
    return tasks[task]


def unknown_task(name: str, choices: Collection[str]) -> InputError:
    return InputError(
        f"Cannot train {quoted(name)}.{suggest(name, choices)} "
        f"Choose one of {', '.join(choices)}, or give the plug-in that defines it."
    )


def _tasks_in(module: ModuleType) -> list[type[Task]]:
    """Without private ones, and the unfinished bases of others."""
    return [
        kind
        for name, kind in vars(module).items()
        if isinstance(kind, type)
        and issubclass(kind, Task)
        and f"{kind.__module__}.".startswith(f"{module.__name__}.")
        and not name.startswith("_")
        and not (
            kind.__subclasses__() and (inspect.isabstract(kind) or not hasattr(kind, "interface"))
        )
    ]
