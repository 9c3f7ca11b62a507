"""Ray runs only inside a network namespace that has nothing but loopback."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest

from pegwright.errors import InputError
from pegwright.runs import cluster

HERE = Path(__file__).parent
# With process ids of its own too, so that all of Ray ends when the script does.
UNSHARE = ["unshare", "--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"]
PLUGIN = """
import os
from pathlib import Path
from pegwright.trees import Action, Status

class Note(Action):
    def update(self):
        print("a node's own words")
        with open("nodes.txt", "a") as file:
            print(os.getppid(), file=file)  # each node has one parent for its workers
        try:
            Path("die-once").unlink()
        except FileNotFoundError:
            return Status.SUCCESS
        os.kill(os.getpid(), 9)
"""
TREE = """
include: [assemble]
main: Main
trees:
  Main:
    Sequence: [SubTree: {ID: Assemble}, Note]
"""


def why_no_namespace():
    try:
        trial = subprocess.run([*UNSHARE, "ip", "link"], capture_output=True, text=True)
    except FileNotFoundError as error:
        return str(error)
    if trial.returncode:
        return trial.stderr
    return "it has more devices than loopback" if "\n2: " in trial.stdout else None


def test_two_nodes_give_this_machines_results_though_a_worker_is_killed(tmp_path):
    if reason := why_no_namespace():
        pytest.skip(f"No network namespace can be made: {reason}")
    (tmp_path / "mine.py").write_text(PLUGIN)
    (tmp_path / "tree.yaml").write_text(TREE)
    (tmp_path / "ray_bootstrap_config.yaml").write_text("max_workers: 0\n")
    (tmp_path / ".ray").mkdir()
    (tmp_path / ".ray/auth_token").write_text(secrets.token_hex(32))  # for this cluster alone
    shutil.copy(HERE.parents[1] / "examples/learned/pull_out.py", tmp_path)
    with tempfile.TemporaryDirectory() as short:  # a socket's path may have 107 characters
        private = {"HOME": str(tmp_path), "RAY_TMPDIR": short, "TMPDIR": short}
        ran = subprocess.run(
            [*UNSHARE, sys.executable, HERE / "on_two_nodes.py"],
            cwd=tmp_path,
            env=os.environ | private | {"RAY_worker_niceness": "0"},  # or other tests starve them
            capture_output=True,
            text=True,
            timeout=900,
        )
    assert ran.returncode == 0, ran.stderr
    found = json.loads((tmp_path / "found.json").read_text())
    assert found["here"] == found["there"]
    assert (found["there"]["episodes"], found["there"]["success_rate"]) == (8, 1)
    assert ran.stderr.count("A worker died while running the episode with --seed 10000") == 1
    nodes = (tmp_path / "nodes.txt").read_text().split()[8:]
    assert (len(nodes), len(set(nodes))) == (9, 2)

    here, there = (sorted(tmp_path.glob(f"{side}/*/*/*.npz")) for side in ("here", "there"))
    assert len(here) == 8
    for ours, theirs in zip(map(np.load, here), map(np.load, there), strict=True):
        assert all(np.array_equal(ours[key], theirs[key]) for key in ours)
    manifest = json.loads((tmp_path / "there/pull-out/manifest.json").read_text())
    assert manifest["samples"] == 3 * 32 * 24
    assert "tree.yaml differs on the node" in found["refusal"]


@pytest.mark.parametrize("address", ["local", "auto", "", "ray://127.0.0.1:1", "127.0.0.1", None])
def test_without_a_cluster_at_the_address_ray_is_never_loaded(address, monkeypatch):
    monkeypatch.setattr(cluster, "quiet_ray", lambda: pytest.fail("Ray was loaded."))
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        message = "Nothing answers" if address is None else "HOST:PORT"
        address = f"127.0.0.1:{deaf.getsockname()[1]}" if address is None else address
        with pytest.raises(InputError, match=message), cluster.connect(address):
            pass
