"""However a command is stopped, it leaves no process and harms no file."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

PLUGIN = """
import pathlib, time
from pegwright.trees import Action

class Hang(Action):
    seconds: float

    def update(self):
        pathlib.Path("at-work").touch()
        time.sleep(self.seconds)
"""
OPTIONS = {
    "eval": "--workers 2 --out kept.yaml --force",
    "tune": "--workers 2 --out kept.yaml --force",
    "studio": "--port 0 --no-browser",
}


def alive_in(session):
    found = []
    for file in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, _, _, its_session, *_ = file.read_text().rpartition(")")[2].split()
            found += [file.parent.name] * (int(its_session) == session and state != "Z")
    return found


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.mark.skipif(not Path("/proc").is_dir(), reason="It looks for processes in /proc.")
@pytest.mark.parametrize(
    ("command", "stop"), [("eval", "SIGINT"), ("tune", "SIGKILL"), ("studio", "SIGTERM")]
)
def test_a_stopped_command_leaves_no_process_and_the_old_file(tmp_path, command, stop):
    (tmp_path / "hang.py").write_text(PLUGIN)
    (tmp_path / "tree.yaml").write_text("trees: {Main: {Hang: {seconds: 600}}}")
    (tmp_path / "kept.yaml").write_text("mine")
    words = f"-m pegwright {command} tree.yaml --plugin hang.py --scene paper {OPTIONS[command]}"
    with subprocess.Popen(
        [sys.executable, *words.split()],
        cwd=tmp_path,
        start_new_session=True,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            wait_until(lambda: (tmp_path / "at-work").exists() or process.poll() is not None)
            assert len(alive_in(process.pid)) >= (1 if command == "studio" else 3)
            # A terminal sends Ctrl-C to the workers too.
            (os.killpg if stop == "SIGINT" else os.kill)(process.pid, signal.Signals[stop])
            wait_until(lambda: not alive_in(process.pid))
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        assert "Traceback" not in process.stderr.read()
    assert (tmp_path / "kept.yaml").read_text() == "mine"
