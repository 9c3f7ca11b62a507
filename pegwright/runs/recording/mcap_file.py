"""Writes and reads recordings as MCAP."""

import json
import struct
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import BinaryIO

from mcap import records
from mcap.exceptions import McapError
from mcap.stream_reader import StreamReader
from mcap.writer import Writer

from pegwright.errors import InputError
from pegwright.runs.episode import Episode, Runner, Watcher
from pegwright.runs.recording.messages import FORMAT, TOPICS, Header, Message, Recording
from pegwright.runs.recording.tracing import trace_episode
from pegwright.trees.plan import collector_paused

_LARGEST_RECORD = 2**28


def record_episode(
    runner: Runner, seed: int, path: str | Path, watchers: Sequence[Watcher] = ()
) -> Episode:
    """Runs one episode into a recording. A file of that name is replaced."""
    with closing(RecordingWriter(Path(path))) as writer:
        return trace_episode(runner, seed, writer.write, watchers)


class RecordingWriter:
    """Without chunks, and flushed at every message, so that a kill loses nothing before it."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != ".mcap":
            raise InputError(f"{path}: a recording's name ends in .mcap.")
        self._path = path
        self._file: BinaryIO | None = None  # made by the first message: bad input leaves no file
        self._channels: dict[str, int] = {}

    def write(self, message: Message) -> None:
        try:
            if self._file is None:
                self._file = self._path.open("wb")
                self._writer = Writer(self._file, use_chunking=False)
                self._writer.start()
            nanoseconds, data = round(message.t * 1e9), message.model_dump_json().encode()
            self._writer.add_message(self._channel(type(message)), nanoseconds, data, nanoseconds)
            self._file.flush()
        except OSError as error:
            self._file = None
            raise InputError(f"{self._path}: cannot be written: {error.strerror}.") from None

    def close(self) -> None:
        if self._file:
            with self._file:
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
    recording = None
    try:
        with Path(path).open("rb") as file:
            for kind, data in _messages(file):
                if recording is None:
                    recording = _open(path, data)
                    continue
                message = kind.model_validate_json(data)
                if not 0 <= (getattr(message, "node", 0) or 0) < len(recording.header.nodes):
                    break
                recording.messages.append(message)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    except (McapError, struct.error, ValueError, LookupError):
        pass
    if recording is None:
        raise InputError(
            f"{path} is not a recording. Make one with `pegwright run TREE --record FILE.mcap`."
        )
    return recording


def _messages(file: BinaryIO) -> Iterator[tuple[type[Message], bytes]]:
    """Topics that other tools have added are passed over."""
    kinds: dict[int, type[Message]] = {}
    for record in StreamReader(file, record_size_limit=_LARGEST_RECORD).records:
        if isinstance(record, records.Message) and record.channel_id in kinds:
            yield kinds[record.channel_id], record.data
        elif isinstance(record, records.Channel) and record.topic in TOPICS:
            kinds[record.id] = TOPICS[record.topic]


def _open(path: str | Path, data: bytes) -> Recording:
    fields = json.loads(data)
    if isinstance(fields, dict) and fields["format"] != FORMAT:
        raise InputError(
            f"{path} has format {fields['format']!r}, and this Pegwright reads format {FORMAT}. "
            "Update Pegwright."
        )
    return Recording(Header.model_validate(fields))
