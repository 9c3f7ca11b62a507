"""An experiment as text, which a file can hold and a command line can repeat."""

import shlex
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from pegwright.cell.pose import Pose
from pegwright.errors import InputError
from pegwright.runs.episode import Experiment
from pegwright.sim.engine import EngineName


class Setting(BaseModel):
    """The options of `pegwright run`, as they were given."""

    tree: str
    scene: str | None  # None for one that was made in Python
    engine: EngineName
    plugins: list[str]
    models: str | None
    values: dict[str, str]
    main: str | None

    @classmethod
    def of(cls, experiment: Experiment) -> Self:
        setting = cls(
            tree=str(experiment.tree),
            scene=str(experiment.scene) if isinstance(experiment.scene, str | Path) else None,
            engine=experiment.engine,
            plugins=[str(plugin) for plugin in experiment.plugins],
            models=None if experiment.models is None else str(experiment.models),
            values={key: _as_text(value) for key, value in experiment.values},
            main=experiment.main,
        )
        try:
            setting.command(0).encode()
        except UnicodeError:
            raise InputError(
                f"{setting.command(0)!a} cannot be stored, as a name in it is not UTF-8. Rename it."
            ) from None
        return setting

    def command(self, seed: int) -> str:
        """Runs the episode with this seed."""
        options = [
            ("--scene", self.scene),
            ("--seed", str(seed)),
            ("--engine", None if self.engine == "bullet" else self.engine),
            ("--tree", self.main),
            ("--models", self.models),
            *(("--plugin", plugin) for plugin in self.plugins),
            *(("--set", f"{key}={value}") for key, value in self.values.items()),
        ]
        words = [word for name, value in options if value for word in (name, value)]
        return shlex.join(["pegwright", "run", self.tree, *words])


def _as_text(value: object) -> str:
    if isinstance(value, Pose):
        return "; ".join(map(str, value.vector.tolist()))
    return str(value).lower() if isinstance(value, bool) else str(value)
