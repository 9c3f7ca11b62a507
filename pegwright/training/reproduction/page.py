"""The Markdown page that puts a reproduction's figures beside the paper's."""

from collections.abc import Sequence
from pathlib import Path

from pegwright.runs.evaluation import PUBLISHED_SEED
from pegwright.training.reproduction.experiments import EXPERIMENTS, Claim, Comparison
from pegwright.training.reproduction.figures import Figures, Tally
from pegwright.training.reproduction.folder import Folder
from pegwright.training.reproduction.plots import plot
from pegwright.whole_files import write_whole

FULL_BUDGET = 3_000_000
_CHOICES = Path(__file__).with_name("choices.md")


def write_page(folder: Folder) -> Path:
    """Of every experiment that is finished in the folder."""
    figures = folder.figures
    lines = [
        "# The experiments of Liu et al. (2024)",
        "",
        f"Made by `pegwright reproduce {figures.terms}`; the numbers are in "
        "[figures.json](figures.json). Each policy was trained once, on MuJoCo. Success is the "
        "referee's verdict on a whole assembly without recovery, on PyBullet, from seed "
        f"{PUBLISHED_SEED:,}. Brackets hold Wilson's 95% interval, which covers the choice of "
        "episodes and not the luck of a training seed. A claim is decided only where the "
        "intervals lie apart.",
        "",
        "The paper gives no clearance or noise level and trained for far longer, so its conditions "
        "differ. It prints its curves only as pictures, which are described here in words.",
    ]
    if figures.terms.budget < FULL_BUDGET:
        lines += ["", f"**A budget below {FULL_BUDGET:,} samples decides none of the claims.**"]
    finished = {n: c for n, c in EXPERIMENTS.items() if all(folder.has(r.trial) for r in c.rows)}
    if missing := [c.title for name, c in EXPERIMENTS.items() if name not in finished]:
        lines += ["", "**Not run:**", "", *(f"- {title}" for title in missing)]
    for name, comparison in finished.items():
        plot(figures, comparison, folder.root / f"{name}.png")
        lines += _section(figures, name, comparison)
    page = folder.root / "results.md"
    write_whole(page, "\n".join([*lines, "", _CHOICES.read_text("utf-8")]).encode())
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


def _section(figures: Figures, name: str, comparison: Comparison) -> list[str]:
    ours = [figures.trials[str(row.trial)] for row in comparison.rows]
    table = [("Row", "What", "The paper", "Ours", "Samples", "Commonest failure"), ("---",) * 6]
    for number, (row, tally) in enumerate(zip(comparison.rows, ours, strict=True), 1):
        samples = " + ".join(f"{figures.trainings[str(t)].samples:,}" for t in row.trial.trainings)
        published = "no figure" if row.published is None else f"{row.published:.1%}"
        table.append((str(number), row.label, published, _rate(tally), samples, _failure(tally)))
    intervals, budget = [tally.interval for tally in ours], figures.terms.budget
    return [
        *("", f"## {comparison.title}", ""),
        *(f"The paper: {comparison.paper_says}", "", f"Here: {comparison.method}", ""),
        *(f"| {' | '.join(cells)} |" for cells in table),
        "",
        *(f"- {c.text} **{verdict(c, intervals, budget)}.**" for c in comparison.claims),
        *("", f"![{comparison.title}]({name}.png)"),
    ]


def _rate(tally: Tally) -> str:
    low, high = tally.interval
    return f"{tally.rate:.1%} ({100 * low:.1f}–{100 * high:.1f}) of {tally.episodes:,}"


def _failure(tally: Tally) -> str:
    counts = tally.failures
    cause = max(counts, key=counts.__getitem__, default=None)
    return "none" if cause is None else f"{cause}: {counts[cause]:,}"
