"""`pegwright learn`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated, Literal, get_args

import typer

from pegwright.cell.command import PERIOD
from pegwright.cli import run_options as options
from pegwright.cli.training_options import command_line, loading
from pegwright.skills.demonstrated.imitation import ImitationManifest, Method
from pegwright.training.demonstrations.demonstration import WRENCH
from pegwright.training.demonstrations.sources import find_demonstrations, read_insertions
from pegwright.training.scenes import scene_of_one_part

_ENOUGH = 5
_SLOW = 6.0  # s, of the 8 that a leaf allows by default


def command(
    what: Annotated[Literal["dmp", "gmr", "hmm", "all"], typer.Argument(help="What to fit.")],
    demonstrations: Annotated[
        list[Path], typer.Argument(help="CSV files, .mcap recordings, or folders of them.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Gets a folder for each model.")],
    scene: options.SceneName = "camera",
    seed: options.TrainingSeed = 0,
) -> None:
    """Learn an insertion from about ten demonstrations. The scene gives the pins' length."""
    methods: tuple[Method, ...] = get_args(Method) if what == "all" else (what,)
    pin_length = scene_of_one_part(scene).part.pin_length
    files = find_demonstrations(demonstrations)
    with loading("strategies"):
        from pegwright.training.demonstrations import alignment, mixtures, primitive
        from pegwright.training.onnx_models import check_model_folder, save_graph
    lines = {m: command_line("learn", m, *demonstrations, scene=scene, seed=seed) for m in methods}
    for method, line in lines.items():
        check_model_folder(out / method, ImitationManifest, line)

    insertions = read_insertions(options.with_progress(files, len(files), "Reading"), pin_length)
    for path, rows in zip(files, insertions, strict=True):
        force = rows[:, WRENCH][:, 2].max()
        print(f"{path}: {len(rows) * PERIOD:.2f} s without its pauses, up to {force:.1f} N")
    if len(files) < _ENOUGH:
        print(f"Warning: ten demonstrations are better than {len(files)}.", file=sys.stderr)

    aligned = alignment.align(insertions)
    if (seconds := aligned.shape[1] * PERIOD) > _SLOW:
        advice = "If the leaf times out, raise its `timeout`."
        print(f"Warning: a typical one takes {seconds:.0f} s. {advice}", file=sys.stderr)
    fits = {
        "dmp": lambda: primitive.fit_primitive(aligned),
        "gmr": lambda: mixtures.fit_mixture(aligned, seed),
        "hmm": lambda: mixtures.fit_hidden_markov(aligned),
    }
    for method, line in lines.items():
        controller = fits[method]()
        manifest = ImitationManifest(
            command=line,
            scene=scene,
            seed=seed,
            samples=sum(map(len, insertions)),
            method=method,
            demonstrations=len(insertions),
            memory=controller.memory,
        )
        save_graph(controller.graph(), manifest, out / method)
        print(f"Saved {out / method}")
    print(f"Try: pegwright eval assemble-{methods[0]} --models {shlex.quote(str(out))}")
