"""Runs a recording's episode again, and finds where the two part."""

import contextlib
import itertools
import math
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pegwright.errors import InputError, quoted
from pegwright.runs.episode import Experiment, Runner, Watcher
from pegwright.runs.recording import messages
from pegwright.runs.recording.messages import Message, Recording
from pegwright.runs.recording.tracing import Keeper, trace_episode
from pegwright.sim.world import World
from pegwright.skills import NODES
from pegwright.trees import NodeError, Tree
from pegwright.trees.catalogue import Catalogue
from pegwright.trees.plugins import load_plugins

_TOLERANCE = 2e-6  # recordings are rounded to 1e-6
# In the order of cause and effect within a period. Pictures show in the estimates made of them.
_COMPARED = (
    messages.State,
    messages.Estimate,
    messages.NodeChange,
    messages.Write,
    messages.Command,
    messages.Verdict,
)


@dataclass(frozen=True)
class Departure:
    time_s: float
    topic: str
    recorded: str
    replayed: str


@dataclass(frozen=True)
class Replay:
    departures: list[Departure]  # the first in each topic, earliest first
    changed_models: list[str]
    recording: Recording  # of the new run


class _PastTheEnd(Exception):
    """The replay has come as far as a recording that was cut short."""


def replay(
    recorded: Recording,
    tree: str | Path | None = None,
    plugins: Sequence[str | Path] = (),
    models: str | Path | None = None,
    watchers: Sequence[Watcher] = (),
) -> Replay:
    """With the tree and the scene in the recording, unless `tree` names another tree.

    A recording may come from anyone, so the plug-ins that it names are run only if given again.
    """
    header, keeper = recorded.header, Keeper()
    setting = header.setting
    if tree is None:
        _check_nodes_are_known(header, plugins)

    def stop_at_the_end(_: Tree, world: World) -> None:
        if recorded.verdict is None and world.time > recorded.duration:
            raise _PastTheEnd

    with _unpacked(header.files) as own_tree, contextlib.suppress(_PastTheEnd):
        experiment = Experiment(
            tree=tree or own_tree,
            scene=recorded.scene,
            engine=setting.engine,
            plugins=tuple(plugins),
            models=models or setting.models,
            values=tuple(setting.values.items()),
            main=setting.main,
        )
        try:
            trace_episode(Runner(experiment), header.seed, keeper, [stop_at_the_end, *watchers])
        except NodeError:
            if keeper.recording is None:  # otherwise it is the verdict, to compare like any other
                raise
    again = keeper.recording
    assert again is not None
    departures = filter(None, (_first_departure(kind, recorded, again) for kind in _COMPARED))
    before, now = _hashes(recorded), _hashes(again)
    changed = [name for name in before if now.get(name, before[name]) != before[name]]
    return Replay(sorted(departures, key=lambda found: found.time_s), changed, again)


def _check_nodes_are_known(header: messages.Header, plugins: Sequence[str | Path]) -> None:
    known = Catalogue.of([*NODES, *load_plugins(plugins)]).types
    # A node without a line was made by another node, not by the tree file.
    if missing := sorted({node.tag for node in header.nodes if node.line} - known.keys()):
        named = ", ".join(map(quoted, header.setting.plugins))
        used = f" The run used the plug-ins {named}." if named else ""
        raise InputError(
            f"The recording needs the nodes {', '.join(map(quoted, missing))}, and holds no code."
            f"{used} Give their file or module with --plugin, or install their package."
        )


@contextlib.contextmanager
def _unpacked(files: dict[str, str]) -> Iterator[Path]:
    """The main tree file, among the files that it includes."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        for file, text in files.items():
            try:
                path = (folder / file).resolve()
                path.relative_to(folder)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, encoding="utf-8")
            except (OSError, ValueError):
                raise InputError(f"The recording's tree file {quoted(file)} is misnamed.") from None
        yield folder / next(iter(files))


def _hashes(recording: Recording) -> dict[str, str]:
    told = recording.all(messages.Models)
    return told[-1].sha256 if told else {}


def _first_departure(
    kind: type[Message], recorded: Recording, again: Recording
) -> Departure | None:
    for old, new in itertools.zip_longest(
        _fields(kind, recorded), _fields(kind, again), fillvalue=dict[str, Any]()
    ):
        if not old and recorded.verdict is None and new["t"] >= recorded.duration:
            return None
        # An older recording lacks the fields that have been added since.
        differing = [key for key in old or new if not _same(old.get(key), new.get(key))]
        if differing:
            time = min(fields["t"] for fields in (old, new) if fields)
            # An event reads best whole; of a sample's many numbers, only the first that differs.
            shown = differing[:1] if kind in (messages.State, messages.Command) else None
            return Departure(time, kind.topic, _describe(old, shown), _describe(new, shown))
    return None


def _fields(kind: type[Message], recording: Recording) -> Iterator[dict[str, Any]]:
    for message in recording.all(kind):
        fields = message.model_dump(exclude_unset=True)
        if fields.get("node") is not None:  # by name, since an edit renumbers the nodes
            fields["node"] = recording.header.nodes[fields["node"]].name
        if fields.get("status") == "ERROR":  # its message starts with the file's folder
            fields["cause"] = str(fields["cause"]).split(" raised ")[-1]
        yield fields


def _same(old: object, new: object) -> bool:
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_same, old, new))
    if isinstance(old, float) and isinstance(new, float):
        return math.isclose(old, new, abs_tol=_TOLERANCE) or (math.isnan(old) and math.isnan(new))
    return old == new


def _describe(fields: dict[str, Any], shown: list[str] | None) -> str:
    if not fields:
        return "nothing more"
    keys = (key for key in shown or fields if fields.get(key, "") != "")
    return ", ".join(f"{key} = {fields[key]!r}" for key in keys)
