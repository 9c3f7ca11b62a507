"""A reproduction's folder. What is finished in it is never done again."""

from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel, ValidationError

from pegwright.errors import InputError, make_folder
from pegwright.runs import Episode, Evaluation, Experiment, Runner, summarise
from pegwright.runs.results import Results
from pegwright.training.reproduction.experiments import Training, Trial
from pegwright.whole_files import replacing, writing

SCENE = "paper"  # of every training
_TREES = Path(__file__).with_name("trees.yaml")


class Terms(BaseModel):
    """What all the runs in a folder have in common."""

    budget: int
    seed: int
    cells: int | None

    def __str__(self) -> str:
        cells = f" --cells {self.cells}" if self.cells else ""
        return f"--budget {self.budget} --seed {self.seed}{cells}"


class Folder:
    def __init__(self, root: Path, terms: Terms, episodes: int) -> None:
        self.root, self.terms, self.episodes = root, terms, episodes
        self._record = root / "reproduction.json"
        if self._record.is_file():
            try:
                before = Terms.model_validate_json(self._record.read_bytes())
            except ValidationError:
                raise InputError(f"{self._record} is damaged. Choose another --out.") from None
            if before != terms:
                raise InputError(
                    f"{root} was begun with {before}. Repeat that, or choose another --out."
                )
        elif root.exists() and (not root.is_dir() or any(root.iterdir())):
            raise InputError(f"{root} exists and is not a reproduction. Choose another --out.")

    def begin(self) -> None:
        make_folder(self.root / "evaluations")
        _write_whole(self._record, self.terms.model_dump_json())

    def models(self, recipe: str) -> Path:
        """As `pegwright train`'s --out."""
        return self.root / "models" / recipe

    def model(self, training: Training) -> Path:
        return self.models(training.recipe) / training.policy

    def curves(self, training: Training) -> Path:
        return self.models(training.recipe) / "training" / training.policy

    def results(self, trial: Trial) -> Path:
        return self.root / "evaluations" / f"{trial}_{self.episodes}.json"

    def runner(self, trial: Trial) -> Runner:
        values = tuple(
            (key, str(self.model(training).resolve()) if training else key)
            for key, training in trial.models.items()
        )
        return Runner(Experiment(_TREES, trial.scene, "bullet", values=values, main=trial.tree))

    def save(self, trial: Trial, runner: Runner, episodes: Iterable[Episode]) -> None:
        _write_whole(self.results(trial), Results.of(runner, list(episodes)).model_dump_json())

    def evaluation(self, trial: Trial) -> Evaluation:
        return summarise(Results.read(self.results(trial)).episodes)

    def forget(self, training: Training) -> None:
        """Drops the evaluations of a model that has been removed, to be trained again."""
        for path in (self.root / "evaluations").glob("*.json"):
            if f"{training.recipe}.{training.policy}" in path.stem.split("_"):
                path.unlink()


def _write_whole(path: Path, text: str) -> None:
    with replacing(path) as new, writing(path):
        new.write_text(text, encoding="utf-8")
