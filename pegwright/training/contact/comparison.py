"""Scores recognisers on episodes that none of them was trained on."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import confusion_matrix

from pegwright.cell.pose import Ids, Mask
from pegwright.perception.contact.recognisers import Recogniser
from pegwright.perception.contact.states import STATES
from pegwright.training.contact.gathering import Readings, is_probing
from pegwright.training.contact.labels import label


@dataclass(frozen=True)
class Score:
    """A figure is None where there was no reading to measure it on."""

    accuracy: float | None
    balanced_accuracy: float  # the mean of the recalls
    recall: dict[str, float | None]
    probing_accuracy: float | None
    inserting_accuracy: float | None
    reading_ms: float
    training_s: float


@dataclass(frozen=True)
class Comparison:
    episodes: int
    readings: int
    shares: dict[str, float]
    recognisers: dict[str, Score]

    def table(self) -> str:
        """In Markdown, as percentages."""

        def percent(*shares: float | None) -> list[str]:
            return ["" if share is None else f"{100 * share:.1f}" for share in shares]

        head = ["Recogniser", "Accuracy", "Balanced", *STATES, "Probing", "Inserting"]
        rows = [[*head, "ms a reading", "s to fit"], ["---"] * (len(head) + 2)]
        for name, score in self.recognisers.items():
            overall = percent(score.accuracy, score.balanced_accuracy, *score.recall.values())
            by_kind = percent(score.probing_accuracy, score.inserting_accuracy)
            times = [f"{score.reading_ms:.2f}", f"{score.training_s:.1f}"]
            rows.append([name, *overall, *by_kind, *times])
        rows.append(["Share of readings", "", "", *percent(*self.shares.values()), *[""] * 4])
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


def compare(
    recognisers: Iterable[tuple[str, tuple[Recogniser, float]]], episodes: Mapping[int, Readings]
) -> Comparison:
    """Each recogniser comes with its name and time of training, and each episode with its seed."""
    truth = label(np.concatenate([episode.facts for episode in episodes.values()]))
    probing = np.concatenate([[is_probing(seed)] * len(e.facts) for seed, e in episodes.items()])
    scores = {}
    for name, (recogniser, training_s) in recognisers:
        began = time.process_time()
        answers = np.concatenate([_answers(recogniser, episode) for episode in episodes.values()])
        reading_ms = 1000 * (time.process_time() - began) / len(truth)
        counts = confusion_matrix(truth, answers, labels=range(len(STATES)))
        recalls = [row[k] / row.sum() if row.any() else None for k, row in enumerate(counts)]
        right = answers == truth
        scores[name] = Score(
            accuracy=_share(right),
            balanced_accuracy=float(np.mean([r for r in recalls if r is not None])),
            recall=dict(zip(STATES, recalls, strict=True)),
            probing_accuracy=_share(right[probing]),
            inserting_accuracy=_share(right[~probing]),
            reading_ms=reading_ms,
            training_s=training_s,
        )
    shares = np.bincount(truth, minlength=len(STATES)) / len(truth)
    return Comparison(len(episodes), len(truth), dict(zip(STATES, shares, strict=True)), scores)


def _answers(recogniser: Recogniser, episode: Readings) -> Ids:
    """One reading at a time, as in a tree."""
    recogniser.forget()
    return np.array([STATES.index(recogniser(rows)) for rows in episode.senses])


def _share(right: Mask) -> float | None:
    return float(right.mean()) if len(right) else None
