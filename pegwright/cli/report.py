"""`pegwright report`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from pegwright.cli.outputs import Force, check_free, write_file
from pegwright.errors import InputError


def command(
    file: Annotated[
        Path,
        typer.Argument(help="From `run --record`, `eval --out` or `train --out`."),
    ],
    other: Annotated[
        Path | None, typer.Argument(help="A second evaluation, to compare with the first.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The page.  [default: FILE's name, .html]")
    ] = None,
    force: Force = False,
) -> None:
    """Make one web page, which works offline, of a run, evaluations or a training folder."""
    files = [file, other] if other else [file]
    for path in files:
        if not os.path.lexists(path):
            raise InputError(f"{path}: no such file or folder.")
        if other and (path.is_dir() or _is_recording(path)):
            raise InputError(f"{path} is not an evaluation. Only two of those can be compared.")
    out = out or Path("-".join(path.resolve().stem for path in files) + ".html")
    if out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{out}: a page's name ends in .html.")
    check_free(out, force)
    write_file(out, _page(files), force)


def _is_recording(path: Path) -> bool:
    return path.suffix.lower() == ".mcap"


def _page(files: list[Path]) -> str:
    if files[0].is_dir():
        from pegwright.studio.training_page import training_page

        return training_page(files[0])
    if _is_recording(files[0]):
        from pegwright.runs.recording import read_recording
        from pegwright.studio.run_page import run_page

        return run_page(read_recording(files[0]))

    from pegwright.runs.results import Results
    from pegwright.studio.evaluation_page import evaluation_page

    namesakes = len({path.name for path in files}) < len(files)
    return evaluation_page([(str(p) if namesakes else p.name, Results.read(p)) for p in files])
