"""Options and steps that the commands on trees share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from pegwright.errors import InputError
from pegwright.trees.catalogue import Catalogue
from pegwright.trees.plan import collector_paused
from pegwright.trees.plugins import load_plugins

Plugins = Annotated[
    list[Path] | None,
    typer.Option(
        "--plugin", metavar="FILE|MODULE", help="Python code with your own classes. Repeatable."
    ),
]
Palettes = Annotated[
    list[Path] | None,
    typer.Option(
        "--palette",
        metavar="FILE",
        help="A Groot2 palette to use in place of the robot's nodes. Repeatable.",
    ),
]
MainTree = Annotated[
    str | None,
    typer.Option("--tree", metavar="NAME", help="Which of the file's trees is the main."),
]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Put a value on the blackboard. Repeatable."),
]


@collector_paused()
def make_catalogue(plugins: Sequence[Path] | None, palettes: Sequence[Path] | None) -> Catalogue:
    """The built-in nodes, the given plug-ins', and either the palettes' or the installed ones."""
    classes = load_plugins(plugins or (), installed=not palettes)
    if not palettes:
        from pegwright.skills import NODES

        return Catalogue.of([*NODES, *classes])

    from pegwright.trees.export.palette import read_palette

    catalogue = Catalogue.of(classes)
    for palette in palettes:
        for node_type in read_palette(palette):
            catalogue.types.setdefault(node_type.tag, node_type)
    return catalogue


def parse_assignments(assignments: Sequence[str] | None) -> dict[str, str]:
    values = {}
    for assignment in assignments or ():
        key, equals, value = assignment.partition("=")
        if not equals or not key.strip("{} "):
            raise InputError(f"--set {assignment}: write KEY=VALUE, such as --set depth=5mm.")
        values[key.strip("{} ")] = value
    return values
