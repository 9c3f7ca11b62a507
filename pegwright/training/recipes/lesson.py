"""What a recipe says of one policy, and the task that is made of it."""

from dataclasses import asdict, fields, replace
from typing import Annotated, Any, get_type_hints

from pydantic import Field, create_model

from pegwright.cell.spec import Spec
from pegwright.skills.interface import Interface
from pegwright.training.recipes.paper_task import PaperTask, Stretch
from pegwright.training.task import Budget, Scales, Task
from pegwright.training.tasks import TASKS

_Spread = Annotated[float, Field(ge=0, le=0.006)]
_hints = get_type_hints(Budget, include_extras=True)
_fields: dict[str, Any] = {f.name: (_hints[f.name], f.default) for f in fields(Budget)}
BudgetSpec: Any = create_model("BudgetSpec", __base__=Spec, __module__=__name__, **_fields)


class Lesson(Spec):
    """Without `paper`, the starts and the reward are those of the shipped task of this name."""

    name: str
    paper: Stretch | None = None
    # The rest are the attributes of `Task`.
    interface: Interface
    scales: Scales = Field(default_factory=dict)
    centres: dict[str, list[float]] = Field(default_factory=dict)
    budget: BudgetSpec = BudgetSpec()
    periods: Annotated[int, Field(ge=2, le=100_000)] = Task.periods
    first_hand_action: Annotated[float, Field(ge=-100, le=100)] = Task.first_hand_action
    grasp_spread: tuple[_Spread, _Spread, Annotated[float, Field(ge=0, le=0.2)]] = Task.grasp_spread
    grasp_rise: Annotated[float, Field(ge=-0.006, le=0.006)] = Task.grasp_rise

    def task(self, samples: int | None = None) -> type[Task]:
        budget = replace(Budget(**dict(self.budget)), samples=samples or self.budget.samples)
        settings = dict(self) | {"budget": budget, "lesson": self}
        stretch = settings.pop("paper")
        base = PaperTask if stretch else TASKS[self.name]
        return type(base.__name__, (base,), settings | {"stretch": stretch, "__module__": __name__})


def lesson_of(kind: type[Task]) -> Lesson | None:
    """For a task that was made from a recipe."""
    lesson: Lesson | None = vars(kind).get("lesson")
    return lesson


def settings_of(kind: type[Task]) -> dict[str, Any]:
    """A task's own, as a recipe would write them."""
    settings = {name: getattr(kind, name) for name in Lesson.model_fields if name != "paper"}
    return settings | {"interface": kind.interface.model_dump(), "budget": asdict(kind.budget)}
