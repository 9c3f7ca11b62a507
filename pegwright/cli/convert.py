"""`pegwright convert`."""

from pathlib import Path
from typing import Annotated

import typer

from pegwright.cli.outputs import Force, write_file
from pegwright.trees.converting import convert
from pegwright.trees.files.reading import find_tree, format_of


def command(
    source: Annotated[str, typer.Argument(metavar="IN", help="A tree file, or a shipped tree.")],
    target: Annotated[Path, typer.Argument(metavar="OUT", help="The .xml or .yaml file to write.")],
    force: Force = False,
) -> None:
    """Convert a tree file from XML to YAML, or back, keeping every node, attribute and comment."""
    write_file(target, convert(find_tree(source), format_of(target)), force)
