"""The shipped TD3, SAC and DQN models on the task that they learned, beside unlearned rules."""

import numpy as np
import typer

from pegwright.cli.run_options import Engine
from pegwright.models import load_model
from pegwright.runs.evaluation import PUBLISHED_SEED
from pegwright.sim.scene_file import load_scene
from pegwright.sim.simulation import Simulation
from pegwright.skills import policy
from pegwright.skills.interface import PolicyManifest
from pegwright.skills.learners.residual import SHIPPED, ResidualManifest
from pegwright.training.episodes import Episodes
from pegwright.training.learners.demonstrator import circling
from pegwright.training.learners.tasks import DirectTask, ResidualTask


def measure(kind, act, cells: int, engine: str) -> str:
    sim = Simulation(load_scene("paper"), np.random.default_rng(PUBLISHED_SEED), engine, cells)
    episodes, over, periods = Episodes(kind(sim, cells)), np.zeros(cells, dtype=bool), []
    while not over.all():
        outcome = episodes.step(act(episodes))
        periods += outcome.periods[outcome.succeeded & ~over].tolist()
        over |= outcome.ended
    sim.engine.close()
    return f"{len(periods)} of {cells}, median {np.median(periods) / 20:.2f} s"


def rule(motions):
    return lambda episodes: np.pad(motions(episodes.task), ((0, 0), (0, 1)))  # the hand stays shut


def network(folder, manifest):
    model = load_model(folder, manifest)
    return lambda episodes: model(episodes.observation)


def main(cells: int = 100, engine: Engine = "mujoco") -> None:
    """Each cell runs one episode of each."""
    rng = np.random.default_rng(0)
    rows = {
        "controller alone": (ResidualTask, rule(lambda _: np.zeros((cells, 6)))),
        "with random pushes": (ResidualTask, rule(lambda _: rng.uniform(-1, 1, (cells, 6)))),
        "with the demonstrator": (ResidualTask, rule(circling)),
    }
    for name in ("residual", "residual-demos"):
        rows[name] = ResidualTask, network(SHIPPED / name, ResidualManifest)
    for name in ("sac", "dqn"):
        rows[name] = DirectTask, network(policy.SHIPPED / name, PolicyManifest)
    for name, (kind, act) in rows.items():
        print(f"{name:<22} {measure(kind, act, cells, engine)}", flush=True)


if __name__ == "__main__":
    typer.run(main)
