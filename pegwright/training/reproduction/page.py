"""The Markdown page that puts a reproduction's figures beside the paper's."""

from collections.abc import Sequence
from pathlib import Path

from pegwright.models import load_model
from pegwright.runs import Evaluation
from pegwright.runs.evaluation import PUBLISHED_SEED
from pegwright.skills.interface import PolicyManifest
from pegwright.training.reproduction.experiments import EXPERIMENTS, Claim, Comparison
from pegwright.training.reproduction.folder import Folder
from pegwright.training.reproduction.plots import plot

FULL_BUDGET = 3_000_000


def write_page(folder: Folder) -> Path:
    """Of every experiment that is finished in the folder."""
    lines = [
        "# The experiments of Liu et al. (2024)",
        "",
        f"Made by `pegwright reproduce {folder.terms} --episodes {folder.episodes}`. Each policy "
        "was trained once, on MuJoCo. Success is the referee's verdict on a whole assembly without "
        f"recovery, on PyBullet, from seed {PUBLISHED_SEED:,}. Brackets hold Wilson's 95% "
        "interval, which covers the choice of episodes and not the luck of a training seed.",
        "",
        "The paper gives no clearance or noise level and trained for far longer, so its conditions "
        "differ. It prints its curves only as pictures, which are described here in words. "
        "Pegwright's docs/recipes.md lists each change, and each choice that the paper left open.",
    ]
    if folder.terms.budget < FULL_BUDGET:
        lines += ["", f"**A budget below {FULL_BUDGET:,} samples decides none of the claims.**"]
    missing = []
    for name, comparison in EXPERIMENTS.items():
        if all(folder.results(row.trial).exists() for row in comparison.rows):
            lines += _section(folder, name, comparison)
        else:
            missing.append(f"`{name}`")
    if missing:
        lines += ["", f"Not run with this number of episodes: {', '.join(missing)}."]
    page = folder.root / "results.md"
    page.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return page


def verdict(claim: Claim, intervals: Sequence[tuple[float, float]], budget: int) -> str:
    """A claim is decided only where the intervals do not overlap."""
    ours = [intervals[number - 1] for number in claim.rows]
    beat = claim.beat
    theirs = [intervals[n - 1] for n in beat] if isinstance(beat, tuple) else [(beat, beat)]
    if budget >= FULL_BUDGET:
        if min(low for low, _ in ours) > max(high for _, high in theirs):
            return "Holds"
        if min(high for _, high in ours) < max(low for low, _ in theirs):
            return "Does not hold at this budget"
    return "Not decided"


def _section(folder: Folder, name: str, comparison: Comparison) -> list[str]:
    ours = [folder.evaluation(row.trial) for row in comparison.rows]
    plot(folder, comparison, ours, folder.root / f"{name}.png")
    table = [("Row", "What", "The paper", "Ours", "Samples", "Commonest failure"), ("---",) * 6]
    for number, (row, result) in enumerate(zip(comparison.rows, ours, strict=True), 1):
        models = [load_model(folder.model(t), PolicyManifest) for t in row.trial.trainings]
        samples = " + ".join(f"{model.manifest.samples:,}" for model in models)
        published = "no figure" if row.published is None else f"{row.published:.1%}"
        table.append((str(number), row.label, published, _rate(result), samples, _failure(result)))
    intervals, budget = [result.ci95 for result in ours], folder.terms.budget
    return [
        *("", f"## {comparison.title}", ""),
        *(f"The paper: {comparison.paper_says}", "", f"Here: {comparison.method}", ""),
        *(f"| {' | '.join(cells)} |" for cells in table),
        "",
        *(f"- {c.text} **{verdict(c, intervals, budget)}.**" for c in comparison.claims),
        *("", f"![{comparison.title}]({name}.png)"),
    ]


def _rate(result: Evaluation) -> str:
    low, high = result.ci95
    return f"{result.success_rate:.1%} ({100 * low:.1f}–{100 * high:.1f}) of {result.episodes:,}"


def _failure(result: Evaluation) -> str:
    counts = {cause: len(seeds) for cause, seeds in result.failures.items()}
    cause = max(counts, key=counts.__getitem__, default=None)
    return "none" if cause is None else f"{cause}: {counts[cause]:,}"
