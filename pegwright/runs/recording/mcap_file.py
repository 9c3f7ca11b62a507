"""Writes and reads recordings as MCAP."""

import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import BinaryIO

from mcap import records
from mcap.stream_reader import StreamReader
from mcap.writer import Writer
from pydantic import ValidationError

from pegwright.errors import InputError
from pegwright.runs.episode import Episode, Runner, Watcher
from pegwright.runs.recording.messages import FORMAT, TOPICS, Header, Message, Recording
from pegwright.runs.recording.tracing import trace_episode
from pegwright.runs.stored import open_stored
from pegwright.trees import NodeError
from pegwright.trees.plan import collector_paused
from pegwright.whole_files import replacing, writing

_LARGEST_RECORD = 2**28


def record_episode(
    runner: Runner, seed: int, path: str | Path, watchers: Sequence[Watcher] = ()
) -> Episode:
    """Runs one episode into a recording, which replaces a file only if the episode has its end."""
    path = Path(path)
    if path.suffix.lower() != ".mcap":
        raise InputError(f"{path}: a recording's name ends in .mcap.")
    with ExitStack() as stack:
        file = stack.enter_context(replacing(path)) if path.exists() else path
        writer = stack.enter_context(closing(RecordingWriter(file)))
        try:
            return trace_episode(runner, seed, writer.write, watchers)
        except NodeError:
            if writer.has_begun:
                stack.close()  # a node's bug is an end too, and the recording shows it
            raise


class RecordingWriter:
    """Without chunks, and flushed at every message, so that a kill loses nothing before it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file: BinaryIO | None = None  # made by the first message: bad input leaves no file
        self._channels: dict[str, int] = {}

    @property
    def has_begun(self) -> bool:
        return self._file is not None

    def write(self, message: Message) -> None:
        with writing(self._path):
            if self._file is None:
                self._file = self._path.open("wb")
                self._writer = Writer(self._file, use_chunking=False)
                self._writer.start()
            nanoseconds, data = round(message.t * 1e9), message.model_dump_json().encode()
            self._writer.add_message(self._channel(type(message)), nanoseconds, data, nanoseconds)
            self._file.flush()

    def close(self) -> None:
        if self._file:
            with writing(self._path), self._file:
                self._writer.finish()  # type: ignore[no-untyped-call]

    def _channel(self, kind: type[Message]) -> int:
        if kind.topic not in self._channels:
            name = f"pegwright.{kind.__name__}"
            schema = self._writer.register_schema(name, "jsonschema", _schema(kind))
            self._channels[kind.topic] = self._writer.register_channel(kind.topic, "json", schema)
        return self._channels[kind.topic]


@cache
def _schema(kind: type[Message]) -> bytes:
    return json.dumps(kind.model_json_schema()).encode()


@collector_paused()
def read_recording(path: str | Path) -> Recording:
    """A file that was cut short, or is damaged, is read up to that point."""
    try:
        with Path(path).open("rb") as file:
            found = list(_messages(file))
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    header, hint = found[0][1] if found else b"", "pegwright run TREE --record FILE.mcap"
    recording = open_stored(path, header, _begun, FORMAT, "a recording", hint)
    with suppress(ValidationError):
        messages = (kind.model_validate_json(data) for kind, data in found[1:])
        recording.messages.extend(takewhile(recording.fits, messages))
    return recording


def _messages(file: BinaryIO) -> Iterator[tuple[type[Message], bytes]]:
    """Topics that other tools have added are passed over."""
    kinds: dict[int, type[Message]] = {}
    with suppress(Exception):  # mcap and its decompressors have many ways to say "damaged"
        for record in StreamReader(file, record_size_limit=_LARGEST_RECORD).records:
            if isinstance(record, records.Message) and record.channel_id in kinds:
                yield kinds[record.channel_id], record.data
            elif isinstance(record, records.Channel) and record.topic in TOPICS:
                kinds[record.id] = TOPICS[record.topic]


def _begun(header: object) -> Recording:
    return Recording(Header.model_validate(header))
