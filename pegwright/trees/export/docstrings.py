"""Finds what a node's source says about it and its ports."""

import ast
import functools
import inspect
import itertools
import sys
from collections.abc import Iterator

from pegwright.trees.catalogue import NodeType
from pegwright.trees.port import Port


def node_help(node_type: NodeType) -> str:
    """The first paragraph of the class's docstring, on one line."""
    docstring = inspect.cleandoc(node_type.cls.__doc__ or "") if node_type.cls else ""
    return " ".join(docstring.partition("\n\n")[0].split())


def node_notes(node_type: NodeType) -> tuple[str, ...]:
    return node_type.node_class.help_notes if node_type.node_class else ()


def port_help(node_type: NodeType, port: Port) -> str:
    """The string that follows the port's annotation, in the class or the nearest base with one."""
    bases = node_type.node_class.__mro__ if node_type.node_class else ()
    found = (_attribute_docstrings(base).get(port.attribute) for base in bases)
    return " ".join(next(filter(None, found), port.description).split())


@functools.cache
def _attribute_docstrings(cls: type) -> dict[str, str]:
    docstrings = {}
    for pair in itertools.pairwise(_class_bodies(cls.__module__).get(cls.__qualname__, ())):
        match pair:
            case (
                ast.AnnAssign(target=ast.Name(id=name)) | ast.Assign(targets=[ast.Name(id=name)]),
                ast.Expr(value=ast.Constant(value=str(text))),
            ):
                docstrings[name] = text
    return docstrings


@functools.cache
def _class_bodies(module: str) -> dict[str, list[ast.stmt]]:
    """By qualified name. `inspect.getsource` of a class would parse the module for each one."""
    if module.startswith("py_trees."):
        return {}
    try:
        return dict(_classes_in(ast.parse(inspect.getsource(sys.modules[module])), ""))
    except (KeyError, OSError, TypeError, SyntaxError):  # made at run time, or without source
        return {}


def _classes_in(scope: ast.AST, prefix: str) -> Iterator[tuple[str, list[ast.stmt]]]:
    for child in ast.iter_child_nodes(scope):
        if isinstance(child, ast.ClassDef):
            yield prefix + child.name, child.body
            yield from _classes_in(child, f"{prefix}{child.name}.")
        elif isinstance(child, ast.FunctionDef):
            yield from _classes_in(child, f"{prefix}{child.name}.<locals>.")
        elif isinstance(child, ast.stmt):
            yield from _classes_in(child, prefix)
