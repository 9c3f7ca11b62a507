"""The `pegwright` command. It imports only the subcommand that is called."""

import importlib
import io
import signal
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, NoReturn

from pegwright.errors import InputError, quoted, suggest

if TYPE_CHECKING:
    import typer

COMMANDS = {
    "demo": "Assemble a peg once, showing the tree as it runs, and save a video.",
    "run": "Run a tree for one episode.",
    "eval": "Run a tree for many episodes and report how often it succeeds.",
    "replay": "Run a recording again, and say where it departs.",
    "report": "Make a web page of a recording, evaluations or a training folder.",
    "studio": "Run a tree, or scrub a recording, in the browser.",
    "eval-locate": "Measure the accuracy and rate of the hole estimator.",
    "train": "Train a policy or the hole estimator.",
    "reproduce": "Run the experiments of Liu et al. (2024), and write a page of the results.",
    "train-contact": "Train and compare the contact-state recognisers.",
    "train-strategy": "Train an insertion by TD3, SAC or DQN.",
    "learn": "Learn an insertion from demonstrations.",
    "tune": "Fit a tree's numeric ports to a scene.",
    "locate": "Find the hole or the peg in a picture.",
    "pictures": "Generate the hole estimator's data set.",
    "new": "Write a new skill and its test.",
    "check": "Find the mistakes in tree files without running them.",
    "convert": "Convert a tree file from XML to YAML, or back.",
    "nodes": "List the nodes, or write a Groot2 palette or a JSON Schema of them.",
    "show": "Draw a tree as text or SVG.",
}
_FAILED, _BAD_INPUT, _INTERRUPTED = 1, 2, 130


class _Terminated(KeyboardInterrupt):
    """A SIGTERM. Commands save their work and stop their workers, as after Ctrl-C."""


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    name, *rest = (sys.argv[1:] if arguments is None else arguments) or ["--help"]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack a name's letters
    signal.signal(signal.SIGTERM, _terminate)
    try:
        if name in ("--help", "-h"):
            print(_overview())
        elif name == "--version":
            print("pegwright", importlib.import_module("importlib.metadata").version("pegwright"))
        else:
            _run(name, rest)
    except InputError as error:
        _exit(_BAD_INPUT, error)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    sys.exit(0)


def _terminate(*_: object) -> NoReturn:
    raise _Terminated


def _overview() -> str:
    listing = "\n".join(f"  {name:<15} {summary}" for name, summary in COMMANDS.items())
    return (
        "Usage: pegwright COMMAND [OPTIONS]\n\n"
        "Behaviour trees of learned skills for peg-in-hole assembly.\n\n"
        f"Commands:\n{listing}\n\n"
        "`pegwright COMMAND --help` lists a command's options."
    )


def app_for(name: str) -> "typer.Typer":
    if name not in COMMANDS:
        raise InputError(
            f"Unknown command {quoted(name)}.{suggest(name, COMMANDS)} "
            f"Commands: {', '.join(COMMANDS)}"
        )

    import typer

    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    module = importlib.import_module(f"pegwright.cli.{name.replace('-', '_')}")
    app.command(context_settings={"help_option_names": ["-h", "--help"]})(module.command)
    return app


def _run(name: str, arguments: list[str]) -> None:
    from pegwright.trees import NodeError

    try:
        app_for(name)(arguments, prog_name=f"pegwright {name}")
    except NodeError as error:
        _exit(_FAILED, error)


def _exit(status: int, error: Exception) -> NoReturn:
    print(error, *getattr(error, "__notes__", ()), sep="\n", file=sys.stderr)
    sys.exit(status)
