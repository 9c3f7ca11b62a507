"""The file that `pegwright eval --out` writes: every episode of an evaluation."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, Field

from pegwright.errors import InputError
from pegwright.runs.episode import Episode, Runner
from pegwright.runs.setting import Setting
from pegwright.runs.stored import open_stored
from pegwright.sim.placement import Placement


def _possible(episode: Episode) -> Episode:
    times = episode.cycle_time_s, episode.insert_time_s or 0.0
    places = *episode.peg_start, *episode.hole_start
    figures = *times, episode.peak_force_n, episode.penetration_mm, *map(abs, places)
    if not all(0 <= figure < 1e12 for figure in figures):
        raise ValueError("it has a time, force or place that no episode can have")
    return episode


class Results(BaseModel):
    format: Literal[1]
    setting: Setting
    placement: Placement
    parts: int = 1
    episodes: Annotated[list[Annotated[Episode, AfterValidator(_possible)]], Field(min_length=1)]

    @classmethod
    def of(cls, runner: Runner, episodes: Iterable[Episode]) -> Self:
        return cls(
            format=1,
            setting=Setting.of(runner.experiment),
            placement=runner.scene.placement,
            parts=len(runner.scene.kit),
            episodes=list(episodes),  # last, since they may yet have to be run
        )

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            data = path.read_bytes()
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
        hint = "pegwright eval TREE --out FILE"
        return open_stored(path, data, cls.model_validate, 1, "an evaluation", hint)
