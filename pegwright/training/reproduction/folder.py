"""A reproduction's folder. What is finished in it is never done again."""

import os
from collections.abc import Iterable
from pathlib import Path

from pegwright.errors import InputError, make_folder
from pegwright.input_files import read_file
from pegwright.models import read_manifest
from pegwright.runs import Episode, Experiment, Runner, summarise
from pegwright.runs.curves import read_curves
from pegwright.runs.results import Results
from pegwright.runs.stored import open_stored
from pegwright.skills.interface import PolicyManifest
from pegwright.training.reproduction.experiments import CURVES, Training, Trial
from pegwright.training.reproduction.figures import FORMAT, Figures, Learning, Tally, Terms
from pegwright.whole_files import write_whole

SCENE = "paper"  # of every training
_TREES = Path(__file__).with_name("trees.yaml")
_MAX_BYTES = 20_000_000


class Folder:
    def __init__(self, root: Path, terms: Terms) -> None:
        self.root, self._record = root, root / "figures.json"
        self.figures = Figures(format=1, terms=terms, trials={}, trainings={})
        if os.path.lexists(self._record):
            data, hint = read_file(self._record, _MAX_BYTES), "pegwright reproduce --out DIR"
            make = Figures.model_validate
            self.figures = open_stored(self._record, data, make, FORMAT, "a reproduction", hint)
        elif os.path.lexists(root) and (not root.is_dir() or any(root.iterdir())):
            raise InputError(f"{root} exists and is not a reproduction. Choose another --out.")
        if self.figures.terms != terms:
            raise InputError(
                f"{root} was begun with {self.figures.terms}. Repeat that, or choose another --out."
            )

    def begin(self) -> None:
        make_folder(self.root)
        self._save()

    def models(self, recipe: str) -> Path:
        """As `pegwright train`'s --out."""
        return self.root / "models" / recipe

    def model(self, training: Training) -> Path:
        return self.models(training.recipe) / training.policy

    def runner(self, trial: Trial) -> Runner:
        values = tuple(
            (key, str(self.model(training).resolve()) if training else key)
            for key, training in trial.models.items()
        )
        return Runner(Experiment(_TREES, trial.scene, "bullet", values=values, main=trial.tree))

    def has(self, trial: Trial, episodes: int = 1) -> bool:
        """Whether its figures are there, from at least so many episodes."""
        tally, learned = self.figures.trials.get(str(trial)), self.figures.trainings
        is_run = tally is not None and tally.episodes >= episodes
        return is_run and all(str(training) in learned for training in trial.trainings)

    def save(self, trial: Trial, runner: Runner, episodes: Iterable[Episode]) -> None:
        results = Results.of(runner, episodes)
        make_folder(self.root / "evaluations")
        write_whole(self.root / "evaluations" / f"{trial}.json", results.model_dump_json().encode())
        summary = summarise(results.episodes)
        failures = {cause: len(seeds) for cause, seeds in summary.failures.items()}
        self.figures.trials[str(trial)] = Tally(episodes=summary.episodes, failures=failures)
        self.figures.trainings |= {str(t): self._learning(t) for t in trial.trainings}
        self._save()

    def lost_models(self, trial: Trial) -> list[Path]:
        """Those of its models that have given figures, and have been deleted since."""
        used = {name for key in self.figures.trials for name in key.split("_")}
        models = (self.model(t) for t in trial.trainings if f"{t.recipe}.{t.policy}" in used)
        return [model for model in models if not model.exists()]

    def _learning(self, training: Training) -> Learning:
        logged = read_curves(self.models(training.recipe) / "training" / training.policy)
        curves = {name: [(at, round(v, 4)) for at, v in logged.get(name, [])] for name in CURVES}
        samples = read_manifest(self.model(training), PolicyManifest).samples
        return Learning(samples=samples, curves=curves)

    def _save(self) -> None:
        write_whole(self._record, f"{self.figures.model_dump_json()}\n".encode())
