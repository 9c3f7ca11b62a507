"""Trains a task's policy by PPO with GAE, on a batch of MuJoCo cells."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from copy import deepcopy
from pathlib import Path
from typing import Any

import numpy as np
import torch
from rsl_rl.algorithms import PPO
from rsl_rl.models import MLPModel
from rsl_rl.modules import GaussianDistribution
from rsl_rl.storage import RolloutStorage
from tensordict import TensorDict

from pegwright.errors import InputError
from pegwright.models import Tensor
from pegwright.runs.workers import Pool, Site
from pegwright.sim.scene import Scene
from pegwright.skills.interface import PolicyManifest
from pegwright.training.episodes import Outcome
from pegwright.training.files import Report, Run, best_device
from pegwright.training.fine_tuning import Origin
from pegwright.training.networks import deterministic_policy
from pegwright.training.recipes.lesson import lesson_of
from pegwright.training.rollouts import SMALLEST_BATCH, FarGatherer, Gatherer, Order, Rollout
from pegwright.training.task import Task
from pegwright.training.tasks import known_tasks

_GENTLEST_RATE = 1e-5  # the least to which rsl-rl adapts the learning rate


def train_policy(
    kind: type[Task],
    scene: Scene,
    run: Run,
    samples: int,
    cells: int,
    threads: int,
    report: Report,
    *,
    origin: Origin | None = None,
    cluster: Site | None = None,
    plugins: Sequence[str | Path] = (),
) -> None:
    """Resumes from the run's checkpoint if it has one, and ends by exporting the model.

    Training from an `origin` goes on as training ends: at full difficulty, with little noise and
    small updates. A `cluster` gathers the experience, and finds the task in `plugins`.
    """
    checkpoint = run.restore()
    done: int = checkpoint["samples"] if checkpoint else 0

    def done_share() -> float:
        return 1.0 if origin else done / samples

    torch.manual_seed(run.seed + done)
    seed, budget = (run.seed, done), kind.budget
    # Beside a cluster, a few cells here give the networks' shapes and the export's examples.
    near = Gatherer(kind, scene, SMALLEST_BATCH if cluster else cells, threads, seed, done_share())
    parts = max(1, min(cluster.size, cells // SMALLEST_BATCH)) if cluster else 1
    cells -= cells % parts
    learner = _Learner(kind, near, cells, origin)
    if checkpoint:
        learner.ppo.load(checkpoint, None, strict=True)
    task = kind.name if cluster and known_tasks(plugins).get(kind.name) is kind else kind
    far = FarGatherer(lesson_of(kind) or task, tuple(plugins), scene, cells // parts)
    warm = min(budget.warm_up * cells * budget.horizon, samples // 2) if origin else 0
    with (
        _gathering(near, far, cluster, parts) as gather,
        run.curves(done) as curves,
        run.checkpoints(lambda: learner.ppo.save() | {"samples": done}) as save_if_due,
    ):
        while done < samples:
            noise = learner.anneal(done_share())
            rollout = gather(Order(learner.ppo.actor.mlp, noise, done_share(), (run.seed, done)))
            figures = learner.learn(rollout, threads, critic_alone=done < warm)
            figures["noise"] = float(noise[:-1].mean())
            done += cells * budget.horizon
            for name, value in figures.items():
                curves.add_scalar(name, value, done)
            report(done, samples, f"success {figures.get('success', 0):.0%}")
            save_if_due()
    manifest = PolicyManifest(**run.provenance(done), interface=kind.interface)
    policy = deterministic_policy(near.squash, learner.ppo.actor.mlp)
    run.export(policy, torch.from_numpy(near.episodes.observation), manifest)


@contextmanager
def _gathering(
    near: Gatherer, far: FarGatherer, cluster: Site | None, parts: int
) -> Iterator[Callable[[Order], Rollout]]:
    if cluster is None:
        yield near
        return

    def gather(order: Order) -> Rollout:
        mlp, noise = deepcopy(order.mlp).cpu(), order.noise.cpu()
        orders = [Order(mlp, noise, order.done_share, (*order.seed, 1 + i)) for i in range(parts)]
        return Rollout.of(list(pool.map(orders)))

    with closing(Pool(far, cluster, parts, "a rollout")) as pool:
        yield gather


class _Learner:
    def __init__(self, kind: type[Task], near: Gatherer, cells: int, origin: Origin | None) -> None:
        self._budget = budget = kind.budget
        self._device = best_device()
        seen = self._as_groups(*(values[:1].repeat(cells, axis=0) for values in near.seen()))
        groups = {"actor": ["sensors"], "critic": ["sensors", "truth"]}
        std = budget.last_noise if origin else budget.first_noise
        noise = {"class_name": GaussianDistribution, "init_std": std, "std_type": "log"}
        hidden = origin.hidden if origin else budget.hidden
        actions = kind.interface.actions
        actor = MLPModel(seen, groups, "actor", actions, hidden, distribution_cfg=noise)
        critic = MLPModel(seen, groups, "critic", 1, budget.hidden)
        last: Any = actor.mlp[-1]
        with torch.no_grad():
            last.weight *= 0.05
            last.bias.zero_()
            last.bias[-1] = kind.first_hand_action
        if origin:
            origin.fill(deterministic_policy(near.squash, actor.mlp), near.episodes.observation)
        gently = origin and budget.schedule == "adaptive"
        self.ppo = PPO(
            actor,
            critic,
            RolloutStorage("rl", cells, budget.horizon, seen, [actions], self._device),
            num_learning_epochs=budget.epochs,
            num_mini_batches=budget.minibatches,
            gamma=budget.discount,
            lam=budget.trace,
            entropy_coef=budget.entropy,
            clip_param=budget.clip,
            learning_rate=_GENTLEST_RATE if gently else budget.learning_rate,
            schedule=budget.schedule,
            use_clipped_value_loss=False,
            device=self._device,
        )

    def anneal(self, done_share: float) -> torch.Tensor:
        """The exported policy has no noise to shake it loose, so it must learn to do without."""
        budget, late = self._budget, float(np.clip(2 * done_share - 1, 0, 1))
        self.ppo.desired_kl = budget.first_kl + late * (budget.last_kl - budget.first_kl)
        most = budget.first_noise + late * (budget.last_noise - budget.first_noise)
        distribution: Any = self.ppo.actor.distribution
        noise: torch.Tensor = distribution.log_std_param.data.clamp_(max=float(np.log(most))).exp()
        return noise

    def learn(self, rollout: Rollout, threads: int, critic_alone: bool) -> dict[str, float]:
        """One update. Returns figures for the curves."""
        torch.set_num_threads(1)  # one period's batch is too small to share out
        self._store(rollout)
        torch.set_num_threads(threads)
        with self._actor_frozen() if critic_alone else nullcontext():
            losses, _ = self.ppo.update()
        if not np.isfinite(list(losses.values())).all():
            raise InputError("Training has diverged. Lower the learning rate or the rewards.")
        figures = _summary(rollout.outcomes) | {"learning_rate": self.ppo.learning_rate}
        return figures | {f"loss/{name}": value for name, value in losses.items()}

    @torch.no_grad()
    def _store(self, rollout: Rollout) -> None:
        """What `PPO.act` would have noted, had it chosen the actions itself."""
        ppo, step = self.ppo, self.ppo.transition
        distribution: Any = ppo.actor.distribution
        seen = [self._as_groups(*now) for now in zip(rollout.sensors, rollout.truth, strict=True)]
        for period, outcome in enumerate(rollout.outcomes):
            step.actions, reward, ended, timed_out = (
                torch.as_tensor(v, dtype=torch.float32, device=self._device)
                for v in (rollout.actions[period], outcome.reward, outcome.ended, outcome.timed_out)
            )
            step.observations, step.values = seen[period], ppo.critic(seen[period])
            distribution.update(ppo.actor.mlp(seen[period]["sensors"]))
            step.actions_log_prob = ppo.actor.get_output_log_prob(step.actions)
            step.distribution_params = ppo.actor.output_distribution_params
            ppo.process_env_step(seen[period + 1], reward, ended, {"time_outs": timed_out})
        ppo.compute_returns(seen[-1])

    @contextmanager
    def _actor_frozen(self) -> Iterator[None]:
        """A fresh critic's advantages are noise, which would undo what the actor knows."""
        ppo, groups = self.ppo, self.ppo.optimizer.param_groups
        ppo.actor.requires_grad_(False)
        ppo.schedule, groups[0]["lr"] = "fixed", self._budget.learning_rate
        try:
            yield
        finally:
            ppo.actor.requires_grad_(True)
            ppo.schedule, groups[0]["lr"] = self._budget.schedule, ppo.learning_rate

    def _as_groups(self, sensors: Tensor, truth: Tensor) -> TensorDict:
        groups = {"sensors": torch.from_numpy(sensors), "truth": torch.from_numpy(truth)}
        return TensorDict(groups, batch_size=[len(sensors)], device=self._device)


def _summary(outcomes: list[Outcome]) -> dict[str, float]:
    ended = np.array([outcome.ended for outcome in outcomes])
    figures = {"reward": float(np.mean([outcome.reward for outcome in outcomes]))}
    if ended.any():
        for name, field in (("success", "succeeded"), ("timed_out",) * 2, ("periods",) * 2):
            figures[name] = float(np.array([getattr(o, field) for o in outcomes])[ended].mean())
        score = float(np.array([outcome.score for outcome in outcomes])[ended].mean())
        figures |= {"score": score} if np.isfinite(score) else {}
    return figures
