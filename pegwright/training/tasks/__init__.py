"""The tasks behind the shipped policies."""

from pegwright.training.task import Task
from pegwright.training.tasks.align import AlignTask
from pegwright.training.tasks.insert import InsertTask
from pegwright.training.tasks.pick import PickTask

TASKS: dict[str, type[Task]] = {task.name: task for task in (PickTask, AlignTask, InsertTask)}
