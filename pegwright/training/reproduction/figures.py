"""The numbers behind a reproduction's page. They outlast its models and its episodes."""

from typing import Literal, Self

from pydantic import BaseModel, NonNegativeInt, PositiveInt, model_validator

from pegwright.runs.curves import Curves
from pegwright.runs.evaluation import wilson_interval

FORMAT = 1


class Terms(BaseModel):
    """What all the runs in a folder have in common."""

    budget: int
    seed: int
    cells: int | None

    def __str__(self) -> str:
        cells = f" --cells {self.cells}" if self.cells else ""
        return f"--budget {self.budget} --seed {self.seed}{cells}"


class Learning(BaseModel):
    samples: int
    curves: Curves


class Tally(BaseModel):
    episodes: PositiveInt
    failures: dict[str, NonNegativeInt]  # by cause

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        if self.successes < 0:
            raise ValueError("there are more failures than episodes")
        return self

    @property
    def successes(self) -> int:
        return self.episodes - sum(self.failures.values())

    @property
    def rate(self) -> float:
        return self.successes / self.episodes

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.successes, self.episodes)


class Figures(BaseModel):
    format: Literal[1]
    terms: Terms
    trials: dict[str, Tally]
    trainings: dict[str, Learning]
