"""The picture of one experiment: its success rates beside the paper's, and its learning curves."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter
from tensorboard.backend.event_processing.event_accumulator import SCALARS, EventAccumulator

from pegwright.runs import Evaluation
from pegwright.training.reproduction.experiments import Comparison
from pegwright.training.reproduction.folder import Folder

_CURVES = {"score": "The paper's reward for a period", "success": "Success in training"}


def plot(folder: Folder, comparison: Comparison, ours: Sequence[Evaluation], path: Path) -> None:
    panels = 3 if comparison.plotted else 1
    figure = Figure(figsize=(1 + 4 * panels, 4), layout="constrained")
    rates, *curves = figure.subplots(1, panels, squeeze=False)[0]
    _rates(rates, comparison, ours)
    figure.legend(*rates.get_legend_handles_labels(), loc="outside lower left")
    if curves:
        _curves(curves, folder, comparison)
        figure.legend(*curves[-1].get_legend_handles_labels(), loc="outside lower right", ncols=3)
    figure.savefig(path, dpi=100)


def _rates(axes: Axes, comparison: Comparison, ours: Sequence[Evaluation]) -> None:
    numbers = range(1, len(ours) + 1)
    axes.vlines(numbers, *zip(*(result.ci95 for result in ours), strict=True))
    rates = [result.success_rate for result in ours]
    axes.plot(numbers, rates, "o", label="Ours, with its 95% interval")
    published = {n: row.published for n, row in enumerate(comparison.rows, 1) if row.published}
    if published:
        axes.plot(list(published), list(published.values()), "kx", label="The paper's")
    axes.set(title="Success on PyBullet", xlabel="Row", xticks=numbers, ylim=(-0.03, 1.03))
    axes.set_xlim(0.5, len(ours) + 0.5)
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _curves(panels: Sequence[Axes], folder: Folder, comparison: Comparison) -> None:
    logging.getLogger("tensorboard").setLevel(logging.ERROR)  # it remarks on each resumed training
    for number, training in enumerate(comparison.trainings):
        events = EventAccumulator(str(folder.curves(training)), {SCALARS: 0}).Reload()
        for axes, tag in zip(panels, _CURVES, strict=True):
            points = events.Scalars(tag) if tag in events.Tags()[SCALARS] else []
            steps, values = [p.step for p in points], [p.value for p in points]
            axes.plot(steps, values, ".-", color=f"C{number}", markersize=2, label=str(training))
    for axes, title in zip(panels, _CURVES.values(), strict=True):
        axes.set(title=title, xlabel="Samples", xlim=(0, None))
        axes.xaxis.set_major_formatter(EngFormatter())
        axes.set_visible(
            axes is panels[-1] or any(np.size(line.get_xdata()) for line in axes.lines)
        )
    panels[-1].set_ylim(-0.03, 1.03)
    panels[-1].yaxis.set_major_formatter(PercentFormatter(1))
