"""CMA-ES over a tree's knobs, and the check of its result on seeds that it has not met."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from pegwright.errors import InputError, missing_extra
from pegwright.runs.episode import Episode, Experiment, Runner
from pegwright.runs.evaluation import PUBLISHED_SEED
from pegwright.runs.tuning.knobs import choose_knobs
from pegwright.runs.workers import mapper

Candidate = tuple[str, ...]  # a text for each knob, or none for the tree as it is written
Job = tuple[Candidate, int]  # with a seed
RunJobs = Callable[[Iterable[Job]], Iterator[Episode]]

# Of each range. A wider search straddles a bound, where cma mirrors the costs, and sticks there.
_FIRST_SPREAD, _WIDEST_SPREAD = 0.15, 0.2
# The mean goes only part of the way to the winners, or with so few episodes luck would lead it.
_STEP_SHARE = 0.5
# In time limits. Any success beats a failure, and an honest failure beats a harmful one.
_FAILURE_COST, _HARM_COST = 2.0, 5.0
_JOB = "the episode with --seed {0[1]} and the values {0[0]}"


@dataclass(frozen=True)
class Effort:
    generations: int = 8
    population: int = 8
    episodes: int = 4  # for each candidate
    held_out: int = 30

    @property
    def total(self) -> int:
        return self.generations * self.population * self.episodes + 2 * self.held_out


@dataclass(frozen=True)
class Score:
    """Means over all the episodes, failures too."""

    episodes: int
    successes: int
    harmful: int  # false successes, and episodes over the force limit
    cycle_time_s: float
    peak_force_n: float
    cost: float

    def beats(self, other: "Score") -> bool:
        """Never with no success: a tree that merely fails sooner or more softly is no better."""
        as_sound = self.successes >= max(other.successes, 1) and self.harmful <= other.harmful
        return as_sound and self.cost < other.cost


class Trial:
    """Runs an episode of a candidate. A worker makes its own from the same arguments."""

    def __init__(self, experiment: Experiment, choices: Sequence[str]) -> None:
        self.runner, self._choices = Runner(experiment), choices
        self.knobs = choose_knobs(self.runner.plan, choices)
        self._as_written = {knob.node: dict(knob.node.literals) for knob in self.knobs}

    def __reduce__(self) -> tuple[type, tuple[Experiment, Sequence[str]]]:
        return Trial, (self.runner.experiment, self._choices)

    def __call__(self, job: Job) -> Episode:
        candidate, seed = job
        self._apply(candidate)
        return self.runner.run(seed)

    def allows(self, candidate: Candidate) -> bool:
        """A node may refuse values that are each within their range."""
        try:
            self._apply(candidate)
            for node in self._as_written:
                known = {
                    name: node.literals.get(name, port.default)
                    for name, port in node.type.ports.items()
                    if port.is_input and name not in node.keys
                }
                if node.type.node_class:
                    node.type.node_class.check_ports(known)
        except (ValueError, InputError):
            return False
        return True

    def _apply(self, candidate: Candidate) -> None:
        for node, literals in self._as_written.items():
            node.literals = dict(literals)
        for knob, text in zip(self.knobs, candidate, strict=False):
            knob.node.literals[knob.port.name] = knob.port.type.convert(text)


class Search:
    """`best` is always the best guess so far, so that an interrupted search loses nothing.

    `force_weight` is the seconds of cycle time that a newton of peak force is worth.
    """

    def __init__(
        self,
        trial: Trial,
        effort: Effort,
        seed: int = 0,
        force_weight: float = 0.2,
        workers: int | None = None,
    ) -> None:
        with missing_extra("strategies"), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # that it could plot, with matplotlib
            import cma

        self.best: Candidate = ()
        self.on_episode: Callable[[Episode], None] = lambda _: None
        self._trial, self._force_weight, self._workers = trial, force_weight, workers
        self._effort, rng = effort, np.random.default_rng(seed)
        count = effort.held_out + effort.generations * effort.episodes
        seeds = rng.choice(PUBLISHED_SEED, count, replace=False)
        self._held_out_seeds: list[int] = seeds[: effort.held_out].tolist()
        # The candidates of a generation meet the same worlds, so that luck does not rank them.
        # Each generation meets new ones, so that the search cannot fit a few.
        self._training_seeds = seeds[effort.held_out :].reshape(effort.generations, -1).tolist()
        options = {
            "bounds": [0, 1],
            "CMA_cmean": _STEP_SHARE,
            "maxstd": _WIDEST_SPREAD,
            "popsize": effort.population,
            "randn": lambda *shape: rng.standard_normal(shape),
            "seed": np.nan,
            "verbose": -10,
        }
        start = [knob.share_of_start() for knob in trial.knobs]
        if len(start) == 1:
            start.append(0.5)  # an idle one: cma 4.6 raises when it caps the spread of a lone one
        self._strategy = cma.CMAEvolutionStrategy(start, _FIRST_SPREAD, options)

    def run(self, on_generation: Callable[[int, float], None]) -> None:
        """`on_generation` is given its number, from 1, and its lowest cost."""
        jobs = self._effort.population * self._effort.episodes
        with mapper(self._trial, jobs, self._workers, _JOB) as run_jobs:
            for number, seeds in enumerate(self._training_seeds, 1):
                on_generation(number, self._step(run_jobs, seeds))

    def check(self) -> tuple[Score, Score]:
        """The scores of the tree as written and of `best`, on the held-out seeds."""
        with mapper(self._trial, 2 * self._effort.held_out, self._workers, _JOB) as run_jobs:
            before, after = self._scores(run_jobs, [(), self.best], self._held_out_seeds)
        return before, after

    def _step(self, run_jobs: RunJobs, seeds: Sequence[int]) -> float:
        points = self._strategy.ask()
        candidates = [self._candidate(point) for point in points]
        allowed = [c for c in dict.fromkeys(candidates) if self._trial.allows(c)]
        scores = dict(zip(allowed, self._scores(run_jobs, allowed, seeds), strict=True))
        refused = max((score.cost for score in scores.values()), default=0.0) + 1
        costs = [scores[c].cost if c in scores else refused for c in candidates]
        self._strategy.tell(points, costs)
        # The mean of the distribution averages out the luck that makes one candidate the winner.
        if self._trial.allows(mean := self._candidate(self._strategy.result.xfavorite)):
            self.best = mean
        return min(costs)

    def _candidate(self, point: Sequence[float]) -> Candidate:
        pairs = zip(self._trial.knobs, point, strict=False)
        return tuple(knob.text_at(float(share)) for knob, share in pairs)

    def _scores(
        self, run_jobs: RunJobs, candidates: Sequence[Candidate], seeds: Sequence[int]
    ) -> list[Score]:
        jobs = [(candidate, seed) for candidate in candidates for seed in seeds]
        episodes = []
        for episode in run_jobs(jobs):
            episodes.append(episode)
            self.on_episode(episode)
        return [
            self._score(episodes[at : at + len(seeds)]) for at in range(0, len(jobs), len(seeds))
        ]

    def _score(self, episodes: Sequence[Episode]) -> Score:
        return Score(
            episodes=len(episodes),
            successes=sum(episode.success for episode in episodes),
            harmful=sum(map(_is_harmful, episodes)),
            cycle_time_s=fmean(episode.cycle_time_s for episode in episodes),
            peak_force_n=fmean(episode.peak_force_n for episode in episodes),
            cost=fmean(map(self._cost, episodes)),
        )

    def _cost(self, episode: Episode) -> float:
        limits = _HARM_COST if _is_harmful(episode) else _FAILURE_COST
        lost = limits * self._trial.runner.scene.time_limit_s
        time = episode.cycle_time_s if episode.success else lost
        return time + self._force_weight * episode.peak_force_n


def _is_harmful(episode: Episode) -> bool:
    return episode.false_success or not episode.safe
