"""`pegwright check`."""

import sys
from typing import Annotated

import typer

from pegwright.cli.tree_options import (
    Assignments,
    MainTree,
    Palettes,
    Plugins,
    make_catalogue,
    parse_assignments,
)
from pegwright.errors import InputError
from pegwright.trees.plan import make_plan


def command(
    trees: Annotated[list[str], typer.Argument(help="Tree files, or names of shipped trees.")],
    plugins: Plugins = None,
    palettes: Palettes = None,
    main: MainTree = None,
    assignments: Assignments = None,
) -> None:
    """Find the mistakes in tree files without running them.

    Exits with 2 if there is a mistake, and with 0 if there are only warnings.
    """
    catalogue = make_catalogue(plugins, palettes)
    values = parse_assignments(assignments)
    failures = []
    for tree in trees:
        try:
            plan = make_plan(tree, catalogue, main, supplied=values)
            plan.convert_values(values)
        except InputError as error:
            failures.append(str(error))
            continue
        for warning in plan.warnings:
            print(warning, file=sys.stderr)
        count = len(plan.warnings)
        print(f"{tree}: ok" + (f", {count} warning{'s' * (count > 1)}" if count else ""))
    if failures:
        raise InputError("\n".join(failures))
