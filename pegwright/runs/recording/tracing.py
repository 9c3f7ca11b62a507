"""Runs an episode and tells a sink all that happens in it. It changes nothing in the episode."""

import base64
import os
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from py_trees.behaviour import Behaviour

from pegwright.cell import camera
from pegwright.cell.cell import CameraFeed
from pegwright.cell.parts import PartName
from pegwright.cell.pose import Array
from pegwright.errors import InputError
from pegwright.runs.episode import Episode, Runner, Watcher
from pegwright.runs.recording import messages
from pegwright.runs.recording.messages import Sink
from pegwright.runs.recording.tree_trace import TreeTrace
from pegwright.runs.setting import Setting
from pegwright.sim.engine import PEG_ON_HOLE
from pegwright.sim.world import World
from pegwright.skills.locate import LocateHole, LocatePeg
from pegwright.trees import NodeError, Status, Tree
from pegwright.trees.files.reading import LIBRARY, read_text
from pegwright.trees.mistakes import Report

_JPEG = [cv2.IMWRITE_JPEG_QUALITY, 80]


def trace_episode(
    runner: Runner, seed: int, sink: Sink, watchers: Sequence[Watcher] = ()
) -> Episode:
    tracer = _Tracer(runner, seed, sink)
    try:
        episode = runner.run(seed, [tracer, *watchers])
    except (NodeError, InputError) as error:
        tracer.end("ERROR", str(error))
        raise
    tracer.end(episode.status, episode.cause, episode.shortfall)
    return episode


class Keeper:
    """A sink that keeps the recording in memory."""

    def __init__(self) -> None:
        self.recording: messages.Recording | None = None

    def __call__(self, message: messages.Message) -> None:
        if isinstance(message, messages.Header):
            self.recording = messages.Recording(message)
        elif self.recording:
            self.recording.messages.append(message)


class _Tracer:
    def __init__(self, runner: Runner, seed: int, sink: Sink) -> None:
        self._runner, self._seed, self._sink = runner, seed, sink
        self._watched: tuple[Tree, World] | None = None
        self._models_told = 0

    def __call__(self, tree: Tree, world: World) -> None:
        if self._watched is None:
            self._begin(tree, world)
            return
        used = tree.root.context.models.used
        if len(used) > self._models_told:
            self._models_told = len(used)
            hashes = {name: model["sha256"] for name, model in used.items()}
            self._sink(messages.Models(t=world.time, sha256=hashes))
        self._sink(_command(world))
        self._sink(_state(world))

    def end(self, status: str, cause: str | None, shortfall: str | None = None) -> None:
        if self._watched:
            tree, world = self._watched
            verdict = messages.Verdict(
                t=world.time,
                status=status,
                cause=cause,
                setbacks=tree.root.context.setbacks,
                peak_force_n=world.referee.peak_force,
                shortfall=shortfall,
            )
            self._sink(verdict)

    def _begin(self, tree: Tree, world: World) -> None:
        self._watched = tree, world
        trace = _SkillTrace(tree, world, self._sink)
        tree.add_visitor(trace)
        if world.cell.feed:
            world.cell.feed = _RecordedFeed(world.cell.feed, world, self._sink)
        names = _portable_names(self._runner.plan.files)
        header = messages.Header(
            t=0.0,
            format=messages.FORMAT,
            setting=Setting.of(self._runner.experiment),
            seed=self._seed,
            scene=world.scene.model_dump(mode="json"),
            files={name: read_text(Path(file), Report()) for file, name in names.items()},
            nodes=list(trace.nodes(names)),
        )
        self._sink(header)


def _portable_names(files: Sequence[str]) -> dict[str, str]:
    """From the folder that holds them all, so that includes work wherever they are unpacked."""
    paths = {file: Path(file).resolve() for file in files}
    main = paths[files[0]]
    own = [p for p in paths.values() if p.parent != LIBRARY.resolve() or p.parent == main.parent]
    top = os.path.commonpath([path.parent for path in own])
    return {
        file: path.relative_to(top).as_posix() if path in own else f"shipped/{path.name}"
        for file, path in paths.items()
    }


class _SkillTrace(TreeTrace):
    """Adds what the locating leaves find."""

    def __init__(self, tree: Tree, world: World, sink: Sink) -> None:
        super().__init__(tree, lambda: world.time, sink)
        self._world = world

    def run(self, behaviour: Behaviour) -> None:
        super().run(behaviour)
        if behaviour.status is Status.SUCCESS and isinstance(behaviour, LocateHole | LocatePeg):
            if self._results[behaviour][1]:  # a precondition answered for it
                return
            part: PartName = "hole" if isinstance(behaviour, LocateHole) else "peg"
            estimate = messages.Estimate(
                t=self._world.time,
                part=part,
                pose=_rounded(behaviour.pose.vector),
                uncertainty=round(behaviour.uncertainty, 6),
                truth=_rounded(getattr(self._world.snapshot(), part).vector),
            )
            self._sink(estimate)


class _RecordedFeed:
    def __init__(self, feed: CameraFeed, world: World, sink: Sink) -> None:
        self.camera, self._feed, self._world, self._sink = feed.camera, feed, world, sink
        self._told: dict[camera.Window, float] = {}

    def picture(self, window: camera.Window) -> camera.Picture:
        pixels, now = self._feed.picture(window), self._world.time
        if self._told.get(window) != now:
            self._told[window] = now
            _, jpeg = cv2.imencode(".jpg", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), _JPEG)
            text = base64.b64encode(jpeg.tobytes()).decode()
            self._sink(messages.Picture(t=now, window=list(window), jpeg=text))
        return pixels


def _state(world: World) -> messages.State:
    truth, sensed = world.snapshot(), world.cell.batch.now
    plain = len(world.scene.kit) == 1 and not world.scene.part.needs_holder
    return messages.State(
        t=world.time,
        joints=_rounded(truth.joints),
        hand_width=round(truth.hand_width, 6),
        tool=_rounded(sensed.tool[0]),
        wrench=_rounded(sensed.wrench[0], 3),
        peg=_rounded(truth.peg.vector),
        hole=_rounded(truth.hole.vector),
        contact=round(float(world.sim.contacts[:, 0, PEG_ON_HOLE].mean()), 3),
        part=truth.chosen,
        bodies=[] if plain else [_rounded(pose) for pose in truth.bodies.vector],
    )


def _command(world: World) -> messages.Command:
    command = world.cell.batch.command
    return messages.Command(
        t=world.time,
        motion=_rounded(command.motion[0]),
        hand_width=command.hand_width[0],
        max_force=command.max_force[0],
        stiffness=command.stiffness[0].tolist(),
    )


def _rounded(values: Array, digits: int = 6) -> list[float]:
    """To a micrometre by default, which halves the file."""
    rounded: list[float] = np.round(values, digits).tolist()
    return rounded
