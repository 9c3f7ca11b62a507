"""What all commands share."""

import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement

STOPPED = """
import os, signal, time
from pathlib import Path

try:
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(30)
finally:
    Path("tidied").touch()
"""
EVERY_COMMAND = """
import importlib, sys
sys.modules.update(dict.fromkeys(sys.argv[1:]))  # importing any of these now fails
from pegwright.cli.main import COMMANDS
for name in COMMANDS:
    importlib.import_module("pegwright.cli." + name.replace("-", "_"))
"""


def test_sigterm_unwinds_the_stack_as_ctrl_c_does(pegwright, tmp_path):
    (tmp_path / "stopped.py").write_text(STOPPED)
    result = pegwright("check", "assemble", "--plugin", "stopped.py")
    assert (result.returncode, result.stderr.strip()) == (130, "")
    assert (tmp_path / "tidied").exists()


def test_every_command_starts_without_any_extra():
    settings = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    extras = settings["project"]["optional-dependencies"].values()
    optional = {Requirement(line).name for extra in extras for line in extra} - {"pegwright"}
    modules = [
        module
        for module, owners in packages_distributions().items()
        if optional & {owner.lower().replace("_", "-") for owner in owners}
    ]
    assert {"torch", "viser", "ray", "sklearn"} <= set(modules)
    subprocess.run([sys.executable, "-c", EVERY_COMMAND, *modules], check=True)
