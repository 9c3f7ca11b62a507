"""`pegwright show`."""

from pathlib import Path
from typing import Annotated

import typer

from pegwright.cli.outputs import Force, write_file
from pegwright.cli.tree_options import MainTree, Palettes, Plugins, make_catalogue
from pegwright.trees.export.drawing import draw_svg, draw_text
from pegwright.trees.plan import make_plan


def command(
    tree: Annotated[str, typer.Argument(help="A tree file, or the name of a shipped tree.")],
    svg: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a picture instead of text.")
    ] = None,
    plugins: Plugins = None,
    palettes: Palettes = None,
    main: MainTree = None,
    force: Force = False,
) -> None:
    """Draw a tree, with its subtrees expanded, as text or SVG."""
    root = make_plan(tree, make_catalogue(plugins, palettes), main).root
    if svg is None:
        print(draw_text(root), end="")
    else:
        write_file(svg, draw_svg(root), force)
