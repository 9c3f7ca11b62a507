"""The studio's side of demonstrating by hand: it passes steps to a `Jog` leaf and saves the run."""

import itertools
import os
from contextlib import closing
from pathlib import Path

from pegwright.cell.pose import Array, Pose
from pegwright.errors import InputError, make_folder
from pegwright.runs.recording.mcap_file import RecordingWriter
from pegwright.runs.recording.messages import Recording
from pegwright.sim.world import World
from pegwright.skills.demonstrated.jog import Jog
from pegwright.trees import Status, Tree
from pegwright.whole_files import replacing

_TIME_LIMIT = 600.0  # s: a scene's own is meant for a robot


class Attempt:
    """One episode of a tree that has `Jog` in it."""

    def __init__(self, leaves: list[Jog], folder: Path) -> None:
        self._leaves, self._folder = leaves, folder
        self._felt: dict[str, list[float]] | None = None
        self._is_saved, self._note = False, ""

    @classmethod
    def of(cls, tree: Tree, world: World, folder: Path) -> "Attempt | None":
        leaves = [node for node in tree.root.iterate() if isinstance(node, Jog)]
        if not leaves:
            return None
        limit = max(world.scene.time_limit_s, _TIME_LIMIT)
        world.scene = world.scene.model_copy(update={"time_limit_s": limit})
        return cls(leaves, folder)

    def watch(self) -> None:
        """Notes what the cell senses and believes, for the page. It is given no truth."""
        leaf = self._running()
        if leaf is None:
            self._felt = None
            return
        now = leaf.cell.batch.now
        offset = Pose(now.peg[0]) - leaf.seat
        self._felt = {"offset": offset.round(5).tolist(), "wrench": now.wrench[0].round(2).tolist()}

    def status(self, recording: Recording | None) -> dict[str, object]:
        return {"felt": self._felt, "canSave": self._can_save(recording), "note": self._note}

    def jog(self, step: Array) -> bool:
        """Whether a leaf took the step."""
        if leaf := self._running():
            leaf.nudge(step)
        return leaf is not None

    def save(self, recording: Recording | None) -> None:
        if recording is None or not self._can_save(recording):
            return
        paths = (self._folder / f"by-hand-{number:02}.mcap" for number in itertools.count(1))
        path = next(path for path in paths if not os.path.lexists(path))
        try:
            make_folder(self._folder)
            with replacing(path) as unfinished, closing(RecordingWriter(unfinished)) as writer:
                for message in (recording.header, *recording.messages):
                    writer.write(message)
        except InputError as error:
            self._note = str(error)
        else:
            self._is_saved, self._note = True, f"Saved {path}"

    def _running(self) -> Jog | None:
        return next((leaf for leaf in self._leaves if leaf.status is Status.RUNNING), None)

    def _can_save(self, recording: Recording | None) -> bool:
        verdict = recording.verdict if recording else None
        return verdict is not None and verdict.status == "SUCCESS" and not self._is_saved
