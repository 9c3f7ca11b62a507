"""`pegwright new`."""

import importlib.util
import keyword
import re
import sys
from pathlib import Path
from string import Template
from typing import Annotated, Literal

import typer
from pydantic.alias_generators import to_pascal, to_snake

from pegwright.cli.outputs import Force, check_free, write_file
from pegwright.cli.tree_options import make_catalogue
from pegwright.errors import InputError, quoted
from pegwright.trees.files.model import CATEGORIES

_TEMPLATES = Path(__file__).with_name("templates")
_FILES = {"skill.py.txt": "{}.py", "tree.yaml.txt": "{}.yaml", "test.py.txt": "test_{}.py"}
_NAME = re.compile(r"[A-Z][A-Za-z0-9]{0,63}")
# What the new files import, and what tree files and pytest give a meaning of their own.
_TAKEN = {"Newtons", "Skill", "Steps", "Failed", "Path", "BehaviorTree", "Conftest", *CATEGORIES}


def command(
    kind: Annotated[Literal["skill"], typer.Argument(help="What to write.")],
    name: Annotated[str, typer.Argument(help="Its class and tag, such as TapTwice.")],
    force: Force = False,
) -> None:
    """Write a new skill, a tree that runs it, and its test, in the current folder."""
    module = _module_for(name)
    paths = {template: Path(pattern.format(module)) for template, pattern in _FILES.items()}
    for path in paths.values():
        check_free(path, force)
    for template, path in paths.items():
        text = Template((_TEMPLATES / template).read_text("utf-8"))
        write_file(path, text.substitute(Skill=name, module=module), force)
    print(f"Run it:  pegwright run {module}.yaml --plugin {module}.py")
    print(f"Test it: pytest test_{module}.py")


def _module_for(name: str) -> str:
    """Refuses a name under which the new files would not work."""
    if not _NAME.fullmatch(name):
        tidied = to_pascal(re.sub(r"\W+", "_", to_snake(name)))
        example = tidied if _NAME.fullmatch(tidied) else "TapTwice"
        raise InputError(
            f"{quoted(name)} cannot name a skill. Write up to 64 of A-Z, a-z and 0-9, "
            f"starting with a capital, such as {example}."
        )
    if name in make_catalogue(None, None).types:
        raise InputError(f"There is a node called {name} already. Choose another name.")
    module = to_snake(name)
    if name in _TAKEN or keyword.iskeyword(name) or keyword.iskeyword(module):
        raise InputError(f"{name} means something else in the new files. Choose another name.")
    if _is_another_module(module):
        raise InputError(f"{module}.py would clash with the module {module}. Choose another name.")
    return module


def _is_another_module(module: str) -> bool:
    if module in sys.stdlib_module_names:
        return True
    spec = importlib.util.find_spec(module)
    return bool(spec and spec.origin and Path(spec.origin) != Path(f"{module}.py").absolute())
