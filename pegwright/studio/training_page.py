"""The page of a training folder's curves."""

from pathlib import Path

from pegwright.errors import InputError
from pegwright.runs.curves import Curves, read_curves
from pegwright.studio.page import make_page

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


def _curves(run: Path) -> Curves:
    curves = read_curves(run)
    return {tag: curves[tag] for tag in sorted(curves, key=lambda tag: (tag not in _FIRST, tag))}
