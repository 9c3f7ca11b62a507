"""The picture of one experiment: its success rates beside the paper's, and its learning curves."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from pegwright.training.reproduction.experiments import CURVES, Comparison
from pegwright.training.reproduction.figures import Figures, Tally


def plot(figures: Figures, comparison: Comparison, path: Path) -> None:
    ours = [figures.trials[str(row.trial)] for row in comparison.rows]
    panels = 3 if comparison.plotted else 1
    figure = Figure(figsize=(1 + 4 * panels, 4), layout="constrained")
    rates, *curves = figure.subplots(1, panels, squeeze=False)[0]
    _rates(rates, comparison, ours)
    figure.legend(*rates.get_legend_handles_labels(), loc="outside lower left")
    if curves:
        _curves(curves, figures, comparison)
        figure.legend(*curves[-1].get_legend_handles_labels(), loc="outside lower right", ncols=3)
    figure.savefig(path, dpi=100)


def _rates(axes: Axes, comparison: Comparison, ours: Sequence[Tally]) -> None:
    numbers = range(1, len(ours) + 1)
    axes.vlines(numbers, *zip(*(result.interval for result in ours), strict=True))
    rates = [result.rate for result in ours]
    axes.plot(numbers, rates, "o", label="Ours, with its 95% interval")
    published = {n: row.published for n, row in enumerate(comparison.rows, 1) if row.published}
    if published:
        axes.plot(list(published), list(published.values()), "kx", label="The paper's")
    axes.set(title="Success on PyBullet", xlabel="Row", xticks=numbers, ylim=(-0.03, 1.03))
    axes.set_xlim(0.5, len(ours) + 0.5)
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _curves(panels: Sequence[Axes], figures: Figures, comparison: Comparison) -> None:
    for number, training in enumerate(comparison.trainings):
        for axes, name in zip(panels, CURVES, strict=True):
            points = figures.trainings[str(training)].curves.get(name, [])
            steps, values = np.reshape(points, (-1, 2)).T
            axes.plot(steps, values, ".-", color=f"C{number}", markersize=2, label=str(training))
    for axes, title in zip(panels, CURVES.values(), strict=True):
        axes.set(title=title, xlabel="Samples", xlim=(0, None))
        axes.xaxis.set_major_formatter(EngFormatter())
        axes.set_visible(
            axes is panels[-1] or any(np.size(line.get_xdata()) for line in axes.lines)
        )
    panels[-1].set_ylim(-0.03, 1.03)
    panels[-1].yaxis.set_major_formatter(PercentFormatter(1))
