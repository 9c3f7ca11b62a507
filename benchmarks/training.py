"""Simulated seconds learned from in a second, beside Stable-Baselines3's PPO on panda-gym."""

import tempfile
import time
from pathlib import Path

import torch
import typer
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv

from pegwright.cell.command import PERIOD
from pegwright.runs.workers import available_cores
from pegwright.sim.scene_file import load_scene
from pegwright.training.files import Run
from pegwright.training.ppo import train_policy
from pegwright.training.tasks import TASKS

PEER_PERIOD = 0.04  # 20 physics steps at 500 Hz


def ours(name: str) -> float:
    """Long enough for `insert` to be in contact most of the time."""
    marks: list[tuple[float, int]] = []
    with tempfile.TemporaryDirectory() as folder:
        run, scene = Run(name, Path(folder), "paper", 0, ""), load_scene("paper")

        def report(done: int, *_: object) -> None:
            marks.append((time.perf_counter(), done))

        train_policy(TASKS[name], scene, run, 80_000, 160, available_cores(), report)
    (began, first), (ended, last) = marks[len(marks) // 2], marks[-1]
    return (last - first) * PERIOD / (ended - began)


def peer() -> float:
    """With the library's default settings, and one process for each core."""
    name = "panda_gym:PandaPickAndPlaceDense-v3"
    cells = make_vec_env(name, available_cores(), vec_env_cls=SubprocVecEnv)
    model, began = PPO("MultiInputPolicy", cells), time.perf_counter()
    model.learn(8000)
    seconds = time.perf_counter() - began
    cells.close()
    return model.num_timesteps * PEER_PERIOD / seconds


def main() -> None:
    """Needs the extra `bench` and a quiet machine, and takes about two minutes."""
    torch.set_num_threads(available_cores())
    rates, theirs = {name: ours(name) for name in TASKS}, peer()
    mean = sum(rates.values()) / len(rates)
    print(*(f"{name}: {rate:.0f}" for name, rate in rates.items()), sep="\n")
    print(f"Mean: {mean:.0f}. Stable-Baselines3: {theirs:.1f}. Ratio: {mean / theirs:.1f}")


if __name__ == "__main__":
    typer.run(main)
