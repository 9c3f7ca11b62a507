"""Reads the curves that a training has logged for TensorBoard."""

import logging
from pathlib import Path

from pegwright.errors import InputError, missing_extra

Curves = dict[str, list[tuple[int, float]]]  # by name: the samples so far, and the value
_MOST_POINTS = 2000  # of a curve; TensorBoard samples longer ones


def read_curves(run: Path) -> Curves:
    with missing_extra("train"):
        from tensorboard.backend.event_processing.event_accumulator import SCALARS, EventAccumulator

    logging.getLogger("tensorboard").setLevel(logging.ERROR)  # it remarks on each resumed training
    try:
        events = EventAccumulator(str(run), {SCALARS: _MOST_POINTS}).Reload()
    except OSError as error:
        raise InputError(f"{error.filename}: cannot be read: {error.strerror}.") from None
    return {
        tag: [(event.step, event.value) for event in events.Scalars(tag)]
        for tag in events.Tags()[SCALARS]
    }
