"""A recording as the data that the report and the studio draw, and the report's page."""

import math
from collections.abc import Sequence

from pegwright.cell import panda
from pegwright.runs.recording.messages import Command, Message, Picture, Recording
from pegwright.sim.referee import FORCE_LIMIT
from pegwright.studio.bodies import Mesh, arm_meshes, body_meshes
from pegwright.studio.findings import summarise_run
from pegwright.studio.page import make_page

PANEL_SCRIPTS = ("run", "tree_panel", "time_panels", "side_panels", "player")
_MOST_PICTURES = 400  # a tree that looks in every period would make a page of 100 MB


def opening(recording: Recording) -> dict[str, object]:
    """What stays the same throughout a run."""
    header, part = recording.header, recording.scene.part
    return {
        "setting": header.setting,
        "seed": header.seed,
        "command": header.setting.command(header.seed),
        "nodes": header.nodes,
        "pinLength": part.pin_length,
        "blockLength": float(part.block[0]),
        "forceLimit": FORCE_LIMIT,
    }


def by_topic(messages: Sequence[Message]) -> dict[str, list[Message]]:
    topics: dict[str, list[Message]] = {}
    for message in messages:
        topics.setdefault(message.topic, []).append(message)
    topics.pop(Command.topic, None)
    if pictures := topics.get(Picture.topic):
        topics[Picture.topic] = pictures[:: math.ceil(len(pictures) / _MOST_PICTURES)]
    return topics


def run_page(recording: Recording) -> str:
    """The page draws the clip itself, from the poses: a film of ten minutes would take as long."""
    arm = recording.scene.arm
    data = {
        "opening": opening(recording),
        "messages": by_topic(recording.messages),
        "summary": summarise_run(recording),
        "cell": {
            "links": [*(joint.origin for joint in arm.joints), arm.hand],
            "finger": panda.FINGER.origin.vector.tolist(),
            "arm": [_plain(meshes) for meshes in arm_meshes(arm, coarse=True)],
            "bodies": [_plain(meshes) for meshes in body_meshes(recording.scene)],
        },
    }
    title = f"{recording.header.setting.tree}, seed {recording.header.seed}"
    return make_page(title, (*PANEL_SCRIPTS, "clip", "run_report"), data)


def _plain(meshes: list[Mesh]) -> list[dict[str, object]]:
    return [
        {
            "vertices": mesh.vertices.round(5).ravel().tolist(),
            "faces": mesh.faces.ravel().tolist(),
            "colour": mesh.colour,
        }
        for mesh in meshes
    ]
