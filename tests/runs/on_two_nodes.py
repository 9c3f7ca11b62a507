"""Run by test_cluster.py inside a network namespace, from a folder that it has prepared."""

import json
import socket
import subprocess
import sys
import time
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

from pegwright.cli.main import main
from pegwright.errors import InputError
from pegwright.runs.cluster import connect
from pegwright.runs.workers import map_in_order

ADDRESS = "127.0.0.1:6379"


def start_node(name, *options):
    log = Path(f"{name}.log")
    command = [sys.executable, "-um", "pegwright.runs.node", *options, "--num-cpus", "1"]
    with log.open("w") as file:
        node = subprocess.Popen(
            [*command, "--object-store-memory", "100000000"], stdout=file, stderr=file
        )
    while "block forever" not in log.read_text():
        assert node.poll() is None, log.read_text()
        time.sleep(0.2)


def pegwright(words):
    with redirect_stdout(StringIO()) as output:
        try:
            main(words.split())
        except SystemExit as end:
            assert end.code == 0, words
    return output.getvalue()


def refusal_of_a_changed_file():
    with connect(ADDRESS, 1, ["tree.yaml"]) as cluster:
        Path("tree.yaml").write_text("changed")
        try:
            return list(map_in_order(abs, [1], cluster))
        except InputError as error:
            return str(error)


if __name__ == "__main__":
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "Ray must not reach a network."
    assert (Path.home() / "ray_bootstrap_config.yaml").is_file()
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    start_node("head", "--head")
    start_node("second", "--address", ADDRESS)
    evaluation = "eval tree.yaml --scene paper --engine mujoco --episodes 8 --plugin mine.py --json"
    found = {"here": json.loads(pegwright(f"{evaluation} --workers 1"))}
    Path("die-once").touch()
    found["there"] = json.loads(pegwright(f"{evaluation} --ray {ADDRESS}"))
    pegwright("pictures --layouts 8 --out here --workers 1")
    pegwright(f"pictures --layouts 8 --out there --workers 1 --ray {ADDRESS}")
    training = "train pull-out --plugin pull_out.py --scene paper --samples 2000 --cells 32"
    pegwright(f"{training} --out there --ray {ADDRESS}")
    found["refusal"] = refusal_of_a_changed_file()
    Path("found.json").write_text(json.dumps(found))
