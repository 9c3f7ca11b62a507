"""Replays what BehaviorTree.CPP 4.10.0 did with the generated trees in cases.jsonl.

Each case gives every probe tag a string of results (Running, Success, Failure), and records the
root's status and the probes' events for each tick.
"""

import itertools
import json
from pathlib import Path

import py_trees
import pytest

from pegwright.trees import Action, Status, load
from pegwright.trees.converting import convert

CASES = [
    json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text().splitlines()
]
RESULTS = {"R": Status.RUNNING, "S": Status.SUCCESS, "F": Status.FAILURE}


def make_probe(tag, letters, base, events):
    cursor = itertools.cycle(letters)

    class Probe(base):
        def initialise(self):
            self._phase = "start"

        def update(self):
            letter = next(cursor)
            events.append(f"{tag}:{letter}" if tag[0] == "C" else f"{tag}:{self._phase}:{letter}")
            self._phase = "run"
            return RESULTS[letter]

        def terminate(self, new_status):
            if new_status is Status.INVALID:
                events.append(f"{tag}:halt")

    Probe.__name__ = tag
    return Probe


def replay(case, path, base):
    events = []
    probes = [make_probe(tag, letters, base, events) for tag, letters in case["leaves"].items()]
    tree = load(path, nodes=probes)
    ticks = []
    while len(ticks) < 12 and (not ticks or ticks[-1]["status"] == "RUNNING"):
        tree.tick()
        status = tree.root.status.name.replace("INVALID", "SKIPPED")
        ticks.append({"status": status, "events": events.copy()})
        events.clear()
    return ticks


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['id']}-{case['feature']}")
def test_a_tree_does_what_behaviortree_cpp_did(case, tmp_path):
    xml = tmp_path / "case.xml"
    xml.write_text(case["xml"])
    assert replay(case, xml, py_trees.behaviour.Behaviour) == case["ticks"]
    assert replay(case, xml, Action) == case["ticks"]
    yaml = tmp_path / "case.yaml"
    yaml.write_text(convert(xml, "yaml"))
    assert replay(case, yaml, Action) == case["ticks"]
