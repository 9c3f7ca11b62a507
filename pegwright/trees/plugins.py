"""Imports users' code: the files and modules that they name, and installed packages' entry points.

Nothing that is read from a tree, a scene or a recording may be passed to these functions.
"""

import contextlib
import enum
import functools
import hashlib
import importlib.machinery
import importlib.metadata
import importlib.util
import inspect
import os
import sys
import traceback
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import ModuleType

from py_trees.behaviour import Behaviour

from pegwright.errors import InputError, is_file, quoted
from pegwright.trees.catalogue import Catalogue

ENTRY_POINT_GROUP = "pegwright.plugins"
IGNORE_INSTALLED = "PEGWRIGHT_IGNORE_INSTALLED"


class PluginError(InputError):
    """A plug-in is missing, or raised an exception when imported."""


def load_plugins(plugins: Sequence[str | Path] = (), *, installed: bool = True) -> list[type]:
    """The node classes and enums of `plugin_modules`, ready for `load(nodes=...)`.

    Abstract classes and names that start with `_` are left out. A module that sets `NODES` gives
    exactly those, wherever they are defined.
    """
    modules = plugin_modules(plugins, installed=installed)
    classes = [cls for module in modules for cls in _classes_in(module)]
    Catalogue.of(classes)  # refuses two of one name
    return list(dict.fromkeys(classes))


def plugin_modules(
    plugins: Sequence[str | Path] = (), *, installed: bool = True
) -> list[ModuleType]:
    """The modules of these plug-ins, then those of installed packages, each file once."""
    wanted = installed and os.environ.get(IGNORE_INSTALLED, "0") in ("", "0")
    entry_points = _entry_points(tuple(sys.path)) if wanted else []
    by_file: dict[object, ModuleType] = {}
    for module in [*map(import_plugin, plugins), *map(_import_entry_point, entry_points)]:
        file = getattr(module, "__file__", None)
        by_file.setdefault(Path(file).resolve() if file else module, module)
    return list(by_file.values())


def import_plugin(name_or_path: str | Path) -> ModuleType:
    """Runs a Python file, or else the module of that name, once in each process."""
    given = str(name_or_path)
    if is_file(given):
        return _import_file(given)
    if given.endswith(".py") or not all(part.isidentifier() for part in given.split(".")):
        raise _not_found(given)
    _search_also(Path.cwd())
    return _import_module(given)


def _import_file(file: str) -> ModuleType:
    path = Path(file).resolve()
    # Named after its path, so that a user's `random.py` cannot displace a real module.
    name = f"pegwright_plugin_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    if name in sys.modules:
        return sys.modules[name]
    loader = importlib.machinery.SourceFileLoader(name, str(path))
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    _search_also(path.parent)
    try:
        with _explaining_errors(file, name):
            loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


def _import_module(name: str) -> ModuleType:
    with _explaining_errors(name, name.partition(".")[0]):
        try:
            module = importlib.import_module(name)
        except ModuleNotFoundError as error:
            if not _is_within(name, error.name or ""):
                raise  # it is there, but something that it imports is not
            module = None
    if module is None:
        raise _not_found(name)
    if hasattr(module, "__path__") and not getattr(module, "__file__", None):
        raise PluginError(f"{name} is a folder with no __init__.py. Name a Python file in it.")
    return module


@functools.lru_cache(maxsize=1)
def _entry_points(search_path: tuple[str, ...]) -> list[importlib.metadata.EntryPoint]:
    """The search reads a file of every installed package, so it is done once for a `sys.path`."""
    found = importlib.metadata.entry_points(group=ENTRY_POINT_GROUP)
    return sorted(found, key=lambda entry_point: (entry_point.name, entry_point.value))


def _import_entry_point(entry_point: importlib.metadata.EntryPoint) -> ModuleType:
    module, colon, _ = entry_point.value.partition(":")
    try:
        if colon:
            raise PluginError(f"{entry_point.value} is not a module. Write only '{module}'.")
        return _import_module(module)
    except PluginError as error:
        package = entry_point.dist.name if entry_point.dist else module
        raise PluginError(
            f"{error}\n  It is the entry point '{entry_point.name}' of the installed package "
            f"{package}. Repair or uninstall that, or set {IGNORE_INSTALLED}=1."
        ) from error


def _search_also(folder: Path) -> None:
    """Last, so that nothing there hides an installed module."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))


def _not_found(given: str) -> PluginError:
    return PluginError(
        f"{given}: no such plug-in. Give the path of a Python file or the name of a module."
    )


@contextlib.contextmanager
def _explaining_errors(given: str, package: str) -> Iterator[None]:
    """Blames the last line of `package` that ran."""
    try:
        with contextlib.redirect_stdout(sys.stderr):  # standard output may be promised to JSON
            yield
    except (Exception, SystemExit) as error:
        places = [
            (frame.f_code.co_filename, line)
            for frame, line in traceback.walk_tb(error.__traceback__)
            if _is_within(frame.f_globals.get("__name__", ""), package)
        ]
        detail = str(error)
        if isinstance(error, SyntaxError) and error.filename and error.lineno:
            places, detail = [(error.filename, error.lineno)], error.msg
        place = given
        if places:
            file, line = places[-1]
            place = f"{given if Path(file) == Path(given).resolve() else file}:{line}"
        what = f"the plug-in raised {type(error).__name__}: {detail}"
        raise PluginError(f"{place}: {what}") from error


def _is_within(module: str, package: str) -> bool:
    return f"{module}.".startswith(f"{package}.")


def _classes_in(module: ModuleType) -> list[type]:
    listed = getattr(module, "NODES", None)
    # `from pegwright.skills import *` brings the shipped list, which is not the plug-in's own.
    shipped = getattr(sys.modules.get("pegwright.skills"), "NODES", None)
    if isinstance(listed, list | tuple) and listed is not shipped:
        for item in listed:
            if not (isinstance(item, type) and issubclass(item, Behaviour | enum.Enum)):
                raise PluginError(
                    f"{module.__file__}: NODES holds {quoted(item)}. "
                    "List only node classes and enums, without quotes or brackets."
                )
        return list(listed)
    return [
        cls
        for name, cls in vars(module).items()
        if isinstance(cls, type)
        and issubclass(cls, Behaviour | enum.Enum)
        and _is_within(cls.__module__, module.__name__)
        and not name.startswith("_")
        and not inspect.isabstract(cls)
    ]
