"""Trains a task's policy by PPO with GAE, on a batch of MuJoCo cells."""

from typing import Any

import numpy as np
import torch
from rsl_rl.algorithms import PPO
from rsl_rl.models import MLPModel
from rsl_rl.modules import GaussianDistribution
from rsl_rl.storage import RolloutStorage
from tensordict import TensorDict

from pegwright.sim.scene import Scene
from pegwright.sim.simulation import Simulation
from pegwright.skills.interface import ACTIONS, PolicyManifest
from pegwright.training.episodes import Mixture, Outcome
from pegwright.training.files import Report, Run, best_device
from pegwright.training.networks import Squash, deterministic_policy
from pegwright.training.task import Task

HORIZON = 24
_SMALLEST_BATCH = 16  # below this, a thread spends its time waiting for Python's lock
_FIRST_NOISE = 0.6
_FIRST_KL, _LAST_KL = 0.04, 0.01


def train_policy(
    kind: type[Task], scene: Scene, run: Run, samples: int, cells: int, threads: int, report: Report
) -> None:
    """Resumes from the run's checkpoint if it has one, and ends by exporting the model."""
    checkpoint = run.restore()
    done: int = checkpoint["samples"] if checkpoint else 0
    torch.manual_seed(run.seed + done)
    tasks = _share_out(kind, scene, cells, threads, np.random.default_rng([run.seed, done]))
    learner = _Learner(tasks, done / samples, threads)
    if checkpoint:
        learner.ppo.load(checkpoint, None, strict=True)
    with (
        run.curves(done) as curves,
        run.checkpoints(lambda: learner.ppo.save() | {"samples": done}) as save_if_due,
    ):
        while done < samples:
            figures = learner.iterate(done / samples)
            done += cells * HORIZON
            for name, value in figures.items():
                curves.add_scalar(name, value, done)
            report(done, samples, f"success {figures.get('success', 0):.0%}")
            save_if_due()
    manifest = PolicyManifest(**run.provenance(done), interface=kind.interface)
    policy = deterministic_policy(learner.squash, learner.ppo.actor.mlp)
    run.export(policy, torch.from_numpy(learner.episodes.observation), manifest)


def _share_out(
    kind: type[Task], scene: Scene, cells: int, threads: int, rng: np.random.Generator
) -> list[Task]:
    """Cuts the cells of each variant into a batch for each thread."""
    variants = kind.variants(scene)
    others = [max(1, round(cells * share)) for _, share in variants[1:]]
    tasks = []
    for (variant, _), count in zip(variants, [cells - sum(others), *others], strict=True):
        batches = max(1, min(threads, count // _SMALLEST_BATCH))
        for size in map(len, np.array_split(range(count), batches)):
            tasks.append(kind(Simulation(variant, rng.spawn(1)[0], "mujoco", size), size))
    return tasks


class _Learner:
    def __init__(self, tasks: list[Task], done_share: float, threads: int) -> None:
        self._tasks, self.task, self._threads = tasks, tasks[0], threads
        self._tell_tasks(done_share)
        self.episodes = Mixture(tasks, threads)
        self.device = best_device()
        self.squash = Squash(type(self.task))
        seen, budget = self._seen(), self.task.budget
        groups = {"actor": ["sensors"], "critic": ["sensors", "truth"]}
        noise = {"class_name": GaussianDistribution, "init_std": _FIRST_NOISE, "std_type": "log"}
        actor = MLPModel(seen, groups, "actor", ACTIONS, budget.hidden, distribution_cfg=noise)
        critic = MLPModel(seen, groups, "critic", 1, budget.hidden)
        last: Any = actor.mlp[-1]
        with torch.no_grad():
            last.weight *= 0.05
            last.bias.zero_()
            last.bias[-1] = self.task.first_hand_action
        self.ppo = PPO(
            actor,
            critic,
            RolloutStorage("rl", len(seen), HORIZON, seen, [ACTIONS], self.device),
            num_learning_epochs=5,
            num_mini_batches=6,
            gamma=budget.discount,
            lam=budget.trace,
            entropy_coef=budget.entropy,
            use_clipped_value_loss=False,
            device=self.device,
        )

    def iterate(self, done_share: float) -> dict[str, float]:
        """Gathers one batch of experience and learns from it. Returns figures for the curves."""
        ppo, outcomes = self.ppo, []
        self._tell_tasks(done_share)
        noise = self._anneal()
        torch.set_num_threads(1)  # its idle threads would spin on the cores that the cells need
        with torch.no_grad():
            seen = self._seen()
            for _ in range(HORIZON):
                outcome = self.episodes.step(ppo.act(seen).cpu().numpy())
                outcomes.append(outcome)
                seen = self._seen()
                reward, ended, timed_out = (
                    torch.as_tensor(values, dtype=torch.float32, device=self.device)
                    for values in (outcome.reward, outcome.ended, outcome.timed_out)
                )
                ppo.process_env_step(seen, reward, ended, {"time_outs": timed_out})
            ppo.compute_returns(seen)
        torch.set_num_threads(self._threads)
        losses, _ = ppo.update()
        figures = {"noise": noise, "learning_rate": ppo.learning_rate}
        return _summary(outcomes) | figures | {f"loss/{k}": v for k, v in losses.items()}

    def _tell_tasks(self, done_share: float) -> None:
        for task in self._tasks:
            task.done_share = done_share

    def _anneal(self) -> float:
        """The exported policy has no noise to shake it loose, so it must learn to do without."""
        late = float(np.clip(2 * self.task.done_share - 1, 0, 1))
        self.ppo.desired_kl = _FIRST_KL + late * (_LAST_KL - _FIRST_KL)
        distribution: Any = self.ppo.actor.distribution
        log_noise = distribution.log_std_param.data
        log_noise.clamp_(
            max=float(np.log(_FIRST_NOISE + late * (self.task.budget.last_noise - _FIRST_NOISE)))
        )
        return float(log_noise[:6].exp().mean())

    def _seen(self) -> TensorDict:
        sensors = self.squash(torch.from_numpy(self.episodes.observation))
        groups = {"sensors": sensors, "truth": torch.from_numpy(self.episodes.truth)}
        return TensorDict(groups, batch_size=[len(sensors)], device=self.device)


def _summary(outcomes: list[Outcome]) -> dict[str, float]:
    ended = np.array([outcome.ended for outcome in outcomes])
    figures = {"reward": float(np.mean([outcome.reward for outcome in outcomes]))}
    if ended.any():
        for name, field in (("success", "succeeded"), ("timed_out",) * 2, ("periods",) * 2):
            figures[name] = float(np.array([getattr(o, field) for o in outcomes])[ended].mean())
    return figures
