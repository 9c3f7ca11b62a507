"""`pegwright nodes`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from pegwright.cli.outputs import Force, check_free, write_file
from pegwright.cli.tree_options import Plugins, make_catalogue
from pegwright.errors import InputError, quoted, suggest
from pegwright.trees.export.palette import write_palette
from pegwright.trees.export.reference import write_listing, write_markdown
from pegwright.trees.export.schema import write_schema


def command(
    tags: Annotated[list[str] | None, typer.Argument(help="Only these nodes.")] = None,
    plugins: Plugins = None,
    palette: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a palette for Groot2.")
    ] = None,
    schema: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a JSON Schema for YAML editors.")
    ] = None,
    markdown: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the list as Markdown.")
    ] = None,
    force: Force = False,
) -> None:
    """List the nodes with their ports, units and defaults, or write them for an editor."""
    known = make_catalogue(plugins, palettes=None).types
    for tag in tags or ():
        if tag not in known:
            raise InputError(f"No node is called {quoted(tag)}.{suggest(tag, known)}")
    node_types = [known[tag] for tag in tags or known]
    asked = (palette, write_palette), (schema, write_schema), (markdown, write_markdown)
    outputs = [(path, write) for path, write in asked if path is not None]
    if len({os.path.realpath(path) for path, _ in outputs}) < len(outputs):
        raise InputError("Two options name the same file. Give each its own.")
    for path, _ in outputs:
        check_free(path, force)
    for path, write in outputs:
        write_file(path, write(node_types), force)
    if not outputs:
        print(write_listing(node_types), end="")
