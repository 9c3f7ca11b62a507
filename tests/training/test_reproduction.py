import json
import re
import shutil
from pathlib import Path

import pytest

from pegwright.cli import reproduce
from pegwright.errors import InputError
from pegwright.runs.results import Results
from pegwright.training.recipes.recipe_file import load_recipe
from pegwright.training.reproduction.experiments import (
    EXPERIMENTS,
    Claim,
    Comparison,
    Row,
    Training,
    Trial,
)
from pegwright.training.reproduction.figures import Terms
from pegwright.training.reproduction.folder import Folder
from pegwright.training.reproduction.page import verdict, write_page

TERMS = Terms(budget=200, seed=0, cells=2)
PUBLISHED = Path(__file__).parents[2] / "docs" / "paper"


def test_a_tiny_reproduction_trains_evaluates_writes_its_page_and_repeats_nothing(
    tmp_path, monkeypatch
):
    trial = Trial(align=Training("paper", "align"))
    rows = (Row("Hardly trained", trial, 0.912), Row("Shipped", Trial()))
    claims = (Claim("It works.", (1,), 0.8),)
    monkeypatch.setitem(EXPERIMENTS, "tiny", Comparison("Tiny", "", "", rows, claims))
    out = tmp_path / "my run"

    def run():
        reproduce.command(out, 200, ["tiny"], episodes=1, cells=2, workers=1)
        kept = [*out.glob("models/*/*/model.onnx"), *out.glob("evaluations/*")]
        return {path: path.stat().st_mtime_ns for path in kept}

    first = run()
    assert (len(first), run()) == (3, first)
    page = (out / "results.md").read_text("utf-8")
    assert "| Hardly trained | 91.2% | 0.0% (0.0–79.3) of 1 | 256 |" in page
    assert "| Shipped | no figure | 100.0% (20.7–100.0) of 1 |" in page
    assert "It works. **Not decided.**" in page
    assert (out / "tiny.png").read_bytes().startswith(b"\x89PNG")

    folder = Folder(out, TERMS)
    (episode,) = Results.read(out / "evaluations" / f"{trial}.json").episodes
    assert str(folder.model(trial.align)) in {model["path"] for model in episode.models.values()}
    assert episode.seed == 1_000_000

    for bulky in ("models", "evaluations"):
        shutil.rmtree(out / bulky)
    assert (run(), (out / "results.md").read_text("utf-8")) == ({}, page)


def test_rows_whose_models_are_gone_are_kept_and_never_mixed_with_new_ones(tmp_path, capsys):
    trial = Trial(align=Training("paper", "align"), scene="camera")
    record = tmp_path / "figures.json"
    figures = json.loads((PUBLISHED / "figures.json").read_bytes())
    del figures["trials"][str(trial)]
    record.write_text(json.dumps(figures))

    reproduce.command(tmp_path, only=["table5"], episodes=5000)
    assert "Square: keeps its fewer episodes" in capsys.readouterr().out
    with pytest.raises(InputError, match=r"shares .*align with earlier rows"):
        reproduce.command(tmp_path, only=["fig10"])
    assert json.loads(record.read_bytes()) == figures
    assert not (tmp_path / "models").exists()


def test_the_page_in_the_docs_is_the_one_that_its_figures_give(tmp_path):
    shutil.copy(PUBLISHED / "figures.json", tmp_path)
    page = write_page(Folder(tmp_path, Terms(budget=3_000_000, seed=0, cells=None)))
    assert page.read_text("utf-8") == (PUBLISHED / "results.md").read_text("utf-8")


def test_every_row_has_a_tree_and_every_run_a_recipe(tmp_path):
    trials = {row.trial for comparison in EXPERIMENTS.values() for row in comparison.rows}
    assert len({str(trial) for trial in trials}) == len(trials)
    for trial in trials:
        assert Folder(tmp_path, TERMS).runner(trial).plan.warnings == []
    for recipe, policy in {training for trial in trials for training in trial.trainings}:
        assert policy in load_recipe(recipe)


def test_the_list_counts_a_shared_run_once(capsys):
    reproduce.command(budget=1000, only=["fig7,Table5", "default"], just_list=True)
    runs = {line.split()[0]: line.split()[1:3] for line in capsys.readouterr().out.splitlines()}
    assert (runs["fig7"], runs["table5"]) == (["5", "5,000"], ["3", "3,000"])
    assert (runs["default"], runs["together"]) == (["6", "6,000"], ["8", "8,000"])


@pytest.mark.parametrize(
    ("rows", "beat", "budget", "expected"),
    [
        ((1,), (2, 3), 3_000_000, "Holds"),
        ((1,), (2, 3), 2_999_999, "Not decided"),
        ((2,), (3,), 3_000_000, "Not decided"),
        ((1, 2), 0.8, 3_000_000, "Does not hold at this budget"),
        ((1,), 0.9, 3_000_000, "Not decided"),
    ],
)
def test_a_claim_is_decided_only_by_intervals_that_lie_apart(rows, beat, budget, expected):
    assert (
        verdict(Claim("", rows, beat), [(0.85, 0.95), (0.2, 0.4), (0.1, 0.3)], budget) == expected
    )


def test_a_folder_of_other_files_or_of_another_budget_is_left_alone(tmp_path):
    (tmp_path / "results.md").write_text("mine")
    with pytest.raises(InputError, match="is not a reproduction"):
        reproduce.command(tmp_path)
    Folder(tmp_path / "begun", TERMS).begin()
    with pytest.raises(InputError, match="begun with --budget 200 --seed 0 --cells 2"):
        reproduce.command(tmp_path / "begun")
    with pytest.raises(InputError, match="no experiment 'fig8'"):
        reproduce.command(tmp_path / "new", only=["fig8"])
    (tmp_path / "begun" / "figures.json").write_text('{"format": 1, "ter')
    with pytest.raises(InputError, match="damaged or cut short"):
        reproduce.command(tmp_path / "begun")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["begun", "results.md"]


def test_the_recipe_in_the_docs_loads(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "recipes.md").read_text("utf-8")
    (tmp_path / "mine.yaml").write_text(re.findall(r"(?s)```yaml\n(.*?)```", page)[0], "utf-8")
    lessons = load_recipe(tmp_path / "mine.yaml")
    assert lessons["align"].budget.learning_rate == 0.001
    assert (lessons["insert"].paper.success_pays, lessons["insert"].paper.max_force) == (0, 7)
