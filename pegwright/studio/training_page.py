"""The page of a training folder's curves."""

import logging
from pathlib import Path

from pegwright.errors import InputError, missing_extra
from pegwright.studio.page import make_page

_MOST_POINTS = 2000  # of a curve; TensorBoard samples longer ones
_FIRST = ("reward", "success")


def training_page(folder: Path) -> str:
    """`folder` is `pegwright train`'s --out, or any folder below it that holds curves."""
    logs = (folder.glob(f"{level}events.out.tfevents.*") for level in ("", "*/", "training/*/"))
    runs = sorted({path.parent for paths in logs for path in paths})
    data = [{"name": run.resolve().name, "curves": _curves(run)} for run in runs]
    if not any(run["curves"] for run in data):
        raise InputError(
            f"{folder} holds no training curves. Give the folder that `pegwright train` wrote."
        )
    name = folder.resolve().name
    return make_page(name, ["training_report"], {"name": name, "runs": data})


def _curves(run: Path) -> dict[str, list[tuple[int, float]]]:
    with missing_extra("train"):
        from tensorboard.backend.event_processing.event_accumulator import SCALARS, EventAccumulator

    logging.getLogger("tensorboard").setLevel(logging.ERROR)  # it remarks on each resumed training
    try:
        events = EventAccumulator(str(run), {SCALARS: _MOST_POINTS}).Reload()
    except OSError as error:
        raise InputError(f"{error.filename}: cannot be read: {error.strerror}.") from None
    return {
        tag: [(event.step, event.value) for event in events.Scalars(tag)]
        for tag in sorted(events.Tags()[SCALARS], key=lambda tag: (tag not in _FIRST, tag))
    }
