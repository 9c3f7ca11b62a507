"""Says in a few sentences how a recorded run ended, and what was really so when it went wrong."""

import bisect
import math
from dataclasses import dataclass

from pegwright.cell.parts import MM
from pegwright.runs.goal import goal_rule
from pegwright.runs.recording.messages import Estimate, NodeChange, Recording, State

_MOST_FINDINGS = 5
_NOTABLE = 1 * MM
_MEANINGS = {
    "knocked another peg": "A peg other than the chosen one was run into.",
    "over the force limit": "The referee stopped the run.",
    "over the time limit": "The scene's time ran out.",
}


@dataclass(frozen=True)
class Finding:
    t: float
    text: str


@dataclass(frozen=True)
class Summary:
    kind: str  # success, failure or unknown
    headline: str
    findings: list[Finding]  # the last first, as it decided the run


def summarise_run(recording: Recording) -> Summary:
    verdict, end = recording.verdict, recording.duration
    if verdict is None:
        text = f"The recording ends or is damaged here, with no verdict.{_still_running(recording)}"
        return Summary("unknown", "Cut short", [Finding(end, text)])
    findings = [
        Finding(s.time_s, f"{s.node} failed: {s.cause}.{_facts(recording, s.time_s)}")
        for s in verdict.setbacks[::-1][:_MOST_FINDINGS]
    ]
    if verdict.cause is None:
        count = len(verdict.setbacks)
        after = f" after {count} setback{'s' * (count > 1)}" if count else ""
        return Summary("success", f"Succeeded{after}", findings)
    if verdict.status == "ERROR":
        return Summary("failure", "Failed: a node raised", [Finding(end, verdict.cause), *findings])
    if verdict.cause == "goal not reached":
        missing = verdict.shortfall or "the peg is not seated and let go"
        text = f"The tree reported SUCCESS short of the goal: {missing}."
        rule = goal_rule(len(recording.scene.kit))
        findings.insert(0, Finding(end, f"{text}{_facts(recording, end)} {rule}"))
    elif verdict.cause in _MEANINGS:
        text = _MEANINGS[verdict.cause] + _still_running(recording) + _facts(recording, end)
        findings.insert(0, Finding(end, text))
    elif not findings or findings[0].t < end:
        findings[:0] = _last_failed_leaf(recording)
    return Summary("failure", f"Failed: {verdict.cause}", findings)


def _leaves(recording: Recording) -> list[NodeChange]:
    parents = {node.parent for node in recording.header.nodes}
    return [change for change in recording.all(NodeChange) if change.node not in parents]


def _still_running(recording: Recording) -> str:
    last = {change.node: change.status for change in _leaves(recording)}
    names = [recording.header.nodes[n].name for n, status in last.items() if status == "RUNNING"]
    return f" Running: {', '.join(names)}." if names else ""


def _last_failed_leaf(recording: Recording) -> list[Finding]:
    for change in reversed(_leaves(recording)):
        if change.status == "FAILURE":
            node, why = recording.header.nodes[change.node], change.why and f": {change.why}"
            return [Finding(change.t, f"{node.name} ({node.file}:{node.line}) failed{why}.")]
    return []


def _facts(recording: Recording, time: float) -> str:
    """What the simulator knew and the tree did not."""
    states = recording.all(State)
    if not states:
        return ""
    state = states[max(0, bisect.bisect_right(states, time, key=lambda state: state.t) - 1)]
    part, facts = list(recording.scene.kit.values())[state.part], []
    aside, height = math.dist(state.peg[:2], state.hole[:2]), state.peg[2] - state.hole[2]
    at_the_hole = aside < part.block[0] and state.peg[2] > _NOTABLE
    if at_the_hole:
        depth = f"{abs(height) / MM:.1f} mm {'above the block' if height > 0 else 'deep'}"
        facts.append(f"The pins were {aside / MM:.1f} mm to the side of the bores and {depth}.")
    chosen_after = max((s.t for s in states if s.t < time and s.part != state.part), default=-1)
    located = {e.part: e for e in recording.all(Estimate) if chosen_after < e.t < time}
    if state.peg[2] > _NOTABLE:  # it has been picked up since
        located.pop("peg", None)
    for name, found in located.items():
        moved = math.dist(getattr(state, name)[:2], found.truth[:2])
        error = math.dist(found.pose[:2], found.truth[:2])
        if moved > _NOTABLE:
            since = f"since it was located at {found.t:.2f} s"
            facts.append(f"The {name} had moved {moved / MM:.1f} mm {since}.")
        if error > _NOTABLE:
            facts.append(f"The {name}'s estimate was {error / MM:.1f} mm out.")
    return "".join(f" {fact}" for fact in facts)
