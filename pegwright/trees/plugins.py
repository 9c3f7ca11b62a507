"""Loads node classes from users' Python files."""

import contextlib
import enum
import hashlib
import importlib.machinery
import importlib.util
import inspect
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from py_trees.behaviour import Behaviour

from pegwright.errors import InputError
from pegwright.trees.catalogue import Catalogue


class PluginError(InputError):
    """A plug-in file is missing, or raised an exception when imported."""


def load_plugins(files: Sequence[str | Path]) -> list[type]:
    """The node classes and enums that the files define, ready for `load(nodes=...)`.

    Abstract classes and names that start with `_` are left out. A file that sets `NODES` gives
    exactly those, wherever they are defined.
    """
    classes = [cls for file in files for cls in _classes_in(import_plugin(file))]
    Catalogue.of(classes)  # refuses two of one name
    return list(dict.fromkeys(classes))


def import_plugin(file: str | Path) -> ModuleType:
    """Runs a plug-in, once in each process. It may import the files beside it."""
    path = Path(file).resolve()
    if not path.is_file():
        raise PluginError(f"{file}: no such plug-in. Give the path of a Python file.")
    # Named after its path, so that a user's `random.py` cannot displace a real module.
    name = f"pegwright_plugin_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    if name in sys.modules:
        return sys.modules[name]
    loader = importlib.machinery.SourceFileLoader(name, str(path))
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    try:
        with contextlib.redirect_stdout(sys.stderr):  # standard output may be promised to JSON
            loader.exec_module(module)
    except (Exception, SystemExit) as error:
        del sys.modules[name]
        raise PluginError(_explain(error, file, path)) from error
    return module


def _classes_in(module: ModuleType) -> list[type]:
    listed = getattr(module, "NODES", None)
    if isinstance(listed, list | tuple):
        return list(listed)
    return [
        cls
        for name, cls in vars(module).items()
        if isinstance(cls, type)
        and issubclass(cls, Behaviour | enum.Enum)
        and cls.__module__ == module.__name__
        and not name.startswith("_")
        and not inspect.isabstract(cls)
    ]


def _explain(error: BaseException, file: str | Path, path: Path) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(path)]
    detail = str(error)
    if isinstance(error, SyntaxError) and not lines:
        lines, detail = [error.lineno], error.msg
    place = f"{file}:{lines[-1]}" if lines and lines[-1] else str(file)
    return f"{place}: the plug-in raised {type(error).__name__}: {detail}"
