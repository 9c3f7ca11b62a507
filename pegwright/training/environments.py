"""Tasks as Gymnasium environments. Importing this registers the shipped ones."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import torch
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from pegwright.cell.pose import Array, Mask
from pegwright.errors import InputError
from pegwright.models import Tensor
from pegwright.sim.engine import EngineName
from pegwright.sim.scene import Scene
from pegwright.sim.simulation import Simulation
from pegwright.training.episodes import Episodes, Outcome
from pegwright.training.networks import Hand, Squash
from pegwright.training.scenes import scene_of_one_part
from pegwright.training.task import Task
from pegwright.training.tasks import TASKS, find_task, known_tasks

Info = dict[str, Any]


class _Cells:
    """A task's episodes as a stock learner needs them: everything flat and within ±1."""

    def __init__(
        self,
        count: int,
        task: str | type[Task],
        plugins: Sequence[str | Path] = (),
        scene: str | Path | Scene = "paper",
        engine: EngineName = "mujoco",
        done_share: float = 1.0,
        render_mode: None = None,
    ) -> None:
        if engine not in ("bullet", "mujoco"):
            raise InputError(f"There is no engine '{engine}'. Choose mujoco or bullet.")
        if render_mode is not None:
            # The type tells Stable-Baselines3, which asks for pictures, to do without.
            raise TypeError("render_mode: tasks draw nothing. Export the policy, and run a tree.")
        self.kind, self._scene = find_task(task, plugins), scene_of_one_part(scene)
        self._count, self._engine, self._done_share = count, engine, done_share
        self._squash, self._hand = Squash(self.kind), Hand(self.kind)
        self.spaces = Box(-1, 1, (self._squash.size,)), Box(-1, 1, (self._hand.size,))
        self._episodes: Episodes | None = None

    @property
    def episodes(self) -> Episodes:
        if self._episodes is None:
            raise ResetNeeded("Call reset() first.")
        return self._episodes

    def reset(self, rng: np.random.Generator) -> Tensor:
        """A new generator gets new cells, so that nothing of the past bears on a seed's episode."""
        if self._episodes is not None and self._episodes.task.rng is rng:
            return self.begin(np.ones(self._count, dtype=bool))
        self.close()
        task = self.kind(Simulation(self._scene, rng, self._engine, self._count), self._count)
        task.done_share = self._done_share
        self._episodes = Episodes(task)
        return self.scaled(self._episodes.observation)

    def act(self, actions: ArrayLike, shape: tuple[int, ...] | None) -> Outcome:
        given = np.array(actions, dtype=np.float32)
        if given.shape != shape or not np.isfinite(given).all():
            raise ValueError(f"An action must be finite and of shape {shape}, not {given!r}.")
        rows = torch.from_numpy(given.reshape(self._count, -1))
        return self.episodes.act(self._hand(rows).numpy())

    def begin(self, ended: Mask) -> Tensor:
        self.episodes.begin(ended)
        return self.scaled(self.episodes.observation)

    def scaled(self, observation: Tensor) -> Tensor:
        scaled: Tensor = self._squash(torch.from_numpy(observation)).numpy()
        return scaled

    def close(self) -> None:
        if self._episodes is not None:
            self._episodes.task.sim.engine.close()
        self._episodes = None


class TaskEnv(gymnasium.Env[Tensor, Tensor]):
    """One cell. The settings are `plugins`, `scene`, `engine` and `done_share`."""

    def __init__(self, task: str | type[Task], **settings: Any) -> None:
        self._cells = _Cells(1, task, **settings)
        self.observation_space, self.action_space = self._cells.spaces

    @property
    def task(self) -> Task:
        """With the simulation, and so the truth."""
        return self._cells.episodes.task

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Tensor, Info]:
        super().reset(seed=seed)
        return self._cells.reset(self.np_random)[0], {}

    def step(self, action: Tensor) -> tuple[Tensor, float, bool, bool, Info]:
        outcome = self._cells.act(action, self.action_space.shape)
        seen = self._cells.begin(np.zeros(1, dtype=bool))[0]
        timed_out, info = bool(outcome.timed_out[0]), {"is_success": bool(outcome.succeeded[0])}
        over = bool(outcome.ended[0]) and not timed_out
        return seen, float(outcome.reward[0]), over, timed_out, info

    def close(self) -> None:
        self._cells.close()


class TaskVectorEnv(VectorEnv[Tensor, Tensor, NDArray[Any]]):
    """A batch of cells in one engine. They share one generator, so `reset` takes one seed."""

    def __init__(
        self,
        task: str | type[Task],
        num_envs: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **settings: Any,
    ) -> None:
        self.metadata = {"autoreset_mode": AutoresetMode(autoreset_mode)}
        if self.metadata["autoreset_mode"] is AutoresetMode.DISABLED or num_envs < 1:
            raise InputError("Give at least one cell, and the autoreset_mode NextStep or SameStep.")
        self.num_envs, self._cells = num_envs, _Cells(num_envs, task, **settings)
        self.single_observation_space, self.single_action_space = self._cells.spaces
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._due: Mask = np.zeros(num_envs, dtype=bool)  # to begin again at the next step

    @property
    def task(self) -> Task:
        return self._cells.episodes.task

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Tensor, Info]:
        super().reset(seed=seed)
        self._due[:] = False
        return self._cells.reset(self.np_random), {}

    def step(self, actions: Tensor) -> tuple[Tensor, Array, Mask, Mask, Info]:
        cells, due = self._cells, self._due
        outcome = cells.act(actions, self.action_space.shape)
        ended, timed_out = outcome.ended & ~due, outcome.timed_out & ~due
        info: Info = {"is_success": outcome.succeeded & ended, "_is_success": ended.copy()}
        if self.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP:
            seen, self._due = cells.begin(due), ended
        else:
            if ended.any():
                info = self._with_final(info, ended)
            seen = cells.begin(ended)
        return seen, np.where(due, 0.0, outcome.reward), ended & ~timed_out, timed_out, info

    def _with_final(self, info: Info, ended: Mask) -> Info:
        last = self._cells.scaled(self._cells.episodes.last_observation())
        for cell in np.flatnonzero(ended).tolist():
            final = {"is_success": info["is_success"][cell]}
            info = self._add_info(info, {"final_obs": last[cell], "final_info": final}, cell)
        return info

    def close_extras(self, **_: Any) -> None:
        self._cells.close()


def register(*sources: str | Path | type[Task]) -> list[str]:
    """Registers these tasks, those of these plug-ins, and those of installed plug-ins.

    Gives the ids of all: the task "pull-out" is `pegwright/PullOut-v0`.
    """
    plugins = [source for source in sources if isinstance(source, str | Path)]
    ids = [
        _register(name, name) if name in TASKS else _register(name, name, _absolute(plugins))
        for name in known_tasks(plugins)
    ]
    return ids + [_register(find_task(s).name, s) for s in sources if isinstance(s, type)]


def _absolute(plugins: Sequence[str | Path]) -> list[str]:
    return [str(Path(plugin).resolve() if Path(plugin).exists() else plugin) for plugin in plugins]


def _register(name: str, task: str | type[Task], plugins: Sequence[str] = ()) -> str:
    """By name where it can, since another process can find a plug-in's class only that way."""
    title = "".join(word.capitalize() for word in re.split("[-_]", name))
    identity = f"pegwright/{title}-v0"
    if name in TASKS and task not in (name, TASKS[name]):
        raise InputError(f"{identity} is a shipped task. Give yours another name.")
    gymnasium.registry.pop(identity, None)
    gymnasium.register(
        identity,
        entry_point=f"{__name__}:TaskEnv",
        vector_entry_point=f"{__name__}:TaskVectorEnv",
        kwargs={"task": task, "plugins": list(plugins)},
    )
    return identity


for _name in TASKS:
    _register(_name, _name)
