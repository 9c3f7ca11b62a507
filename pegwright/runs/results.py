"""The file that `pegwright eval --out` writes: every episode of an evaluation."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, ValidationError

from pegwright.errors import InputError
from pegwright.runs.episode import Episode, Runner
from pegwright.runs.setting import Setting
from pegwright.sim.placement import Placement


class Results(BaseModel):
    format: Literal[1]
    setting: Setting
    placement: Placement
    episodes: Annotated[list[Episode], Field(min_length=1)]

    @classmethod
    def of(cls, runner: Runner, episodes: list[Episode]) -> Self:
        setting = Setting.of(runner.experiment)
        return cls(format=1, setting=setting, placement=runner.scene.placement, episodes=episodes)

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(path.read_bytes())
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
        except ValidationError:
            raise InputError(
                f"{path} is not an evaluation that this Pegwright can read. "
                "Make one with `pegwright eval TREE --out FILE`."
            ) from None
