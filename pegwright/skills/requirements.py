"""What a skill declares must be true before, during and after its motion."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, get_args

Moment = Literal["before", "during", "after"]
Method = TypeVar("Method", bound=Callable[[Any], object])


@dataclass(frozen=True)
class Requirement:
    """A skill's method that must return true at this moment, or the skill fails with `cause`."""

    moment: Moment
    cause: str
    method: str
    meaning: str

    def is_met(self, skill: object) -> bool:
        answer = getattr(skill, self.method)()
        if answer is None or inspect.isgenerator(answer):
            raise TypeError(f"the condition {self.method}() must return True or False.")
        return bool(answer)

    def __str__(self) -> str:
        return f'{self.moment.capitalize()}: {self.meaning}. If not, it fails with "{self.cause}".'


def marker(moment: Moment, cause: str) -> Callable[[Method], Method]:
    if not isinstance(cause, str) or not cause.strip():
        raise TypeError(f'A condition needs its cause, as in @Skill.{moment}("dropped").')

    def mark(method: Method) -> Method:
        vars(method).setdefault("skill_conditions", []).append((moment, cause))
        return method

    return mark


def requirements_of(cls: type) -> tuple[Requirement, ...]:
    """By moment, and then as written, a base's first. A method that is marked again starts anew."""
    marked = {
        name: method
        for base in reversed(cls.__mro__)
        for name, method in vars(base).items()
        if inspect.isfunction(method) and "skill_conditions" in vars(method)
    }
    found = [
        Requirement(
            moment, cause, name, _meaning(getattr(cls, name).__doc__ or method.__doc__, name)
        )
        for name, method in marked.items()
        for moment, cause in vars(method)["skill_conditions"]
    ]
    return tuple(sorted(found, key=lambda one: get_args(Moment).index(one.moment)))


def _meaning(docstring: str | None, method: str) -> str:
    first_paragraph = inspect.cleandoc(docstring or "").partition("\n\n")[0]
    return " ".join((first_paragraph or method.replace("_", " ")).split()).removesuffix(".")
