"""Recordings and evaluations that are not as they were written."""

import json
import random
from contextlib import suppress

import pytest
from mcap.reader import make_reader
from mcap.writer import Writer

from pegwright.errors import InputError
from pegwright.runs import Experiment, Runner
from pegwright.runs.recording import read_recording
from pegwright.runs.recording.messages import State
from pegwright.runs.results import Results
from pegwright.studio.evaluation_page import evaluation_page
from pegwright.studio.findings import summarise_run
from pegwright.studio.page import as_json
from pegwright.studio.run_page import by_topic, opening

ODD = [None, True, -1, 0, 7, 10**30, 1e308, float("nan"), "", "<b>", [], [1], {}, [[0] * 6]]


def messages_in(path):
    with path.open("rb") as file:
        found = make_reader(file).iter_messages(log_time_order=False)
        return [(channel.topic, json.loads(message.data)) for _, channel, message in found]


def save(path, messages):
    """In compressed chunks, as other MCAP tools save a file."""
    with path.open("wb") as file:
        writer = Writer(file, chunk_size=20_000)
        writer.start()
        channels = {topic: writer.register_channel(topic, "json", 0) for topic in dict(messages)}
        for topic, fields in messages:
            writer.add_message(channels[topic], 0, json.dumps(fields).encode(), 0)
        writer.finish()
    return path


def spoilt(value, rng):
    """A copy with one part dropped, or replaced by something odd."""
    if not (value and isinstance(value, dict | list)) or rng.random() < 0.05:
        return rng.choice(ODD)
    copy = value.copy()
    place = rng.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    if rng.random() < 0.1:
        del copy[place]
    else:
        copy[place] = spoilt(copy[place], rng)
    return copy


def show(path):
    recording = read_recording(path)
    for state in recording.all(State)[::20] + recording.all(State)[-1:]:
        state.snapshot().arm_frames(recording.scene.arm)
    return as_json([opening(recording), by_topic(recording.messages), summarise_run(recording)])


@pytest.fixture
def evaluation(tmp_path):
    (tmp_path / "tree.yaml").write_text("trees: {Main: AlwaysSuccess}")
    runner = Runner(Experiment(tmp_path / "tree.yaml", "paper", "mujoco"))
    return Results.of(runner, [runner.run(0)]).model_dump(mode="json")


def test_a_compressed_copy_reads_as_the_original(sample, tmp_path):
    copy = save(tmp_path / "copy.mcap", [("/notes", {}), *messages_in(sample)])
    assert read_recording(copy) == read_recording(sample)


@pytest.mark.parametrize(
    "change", [{"part": 1}, {"joints": [0] * 6}, {"bodies": [[0] * 6]}, {"t": float("nan")}]
)
def test_a_recording_ends_before_a_state_that_its_scene_cannot_have(sample, tmp_path, change):
    messages = messages_in(sample)
    [fields for topic, fields in messages if topic == "/state"][3].update(change)
    recording = read_recording(save(tmp_path / "odd.mcap", messages))
    assert (len(recording.all(State)), recording.verdict) == (3, None)


def test_a_damaged_header_is_refused_with_the_place(sample, tmp_path):
    messages = messages_in(sample)
    messages[0][1]["nodes"][1]["parent"] = 1
    with pytest.raises(InputError, match=r"damaged \(nodes: .*before its parent"):
        read_recording(save(tmp_path / "odd.mcap", messages))


def test_any_spoilt_recording_is_shown_or_refused(sample, tmp_path):
    rng, whole, shown = random.Random(0), messages_in(sample), 0
    short = whole[:40] + whole[-3:]
    for _ in range(60):
        place = rng.choice([0, -1, rng.randrange(len(short))])
        messages = short.copy()
        messages[place] = short[place][0], spoilt(short[place][1], rng)
        path = save(tmp_path / "odd.mcap", messages)
        if rng.random() < 0.3:
            data = bytearray(path.read_bytes())
            data[rng.randrange(len(data))] = rng.randrange(256)
            path.write_bytes(data)
        with suppress(InputError):
            shown += bool(show(path))
    assert 20 < shown < 60


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 2', "has format 2.*Update Pegwright"),
        ('"peak_force_n": 0.0', '"peak_force_n": NaN', r"damaged \(episodes.0: .*force"),
        ('"cycle_time_s": 0.0', '"cycle_time_s": 1e308', r"damaged \(episodes.0: .*time"),
        ("}]}", "", "cut short"),
    ],
)
def test_a_changed_evaluation_is_refused_with_the_cause(evaluation, tmp_path, old, new, message):
    (tmp_path / "e.json").write_text(json.dumps(evaluation).replace(old, new))
    with pytest.raises(InputError, match=message):
        Results.read(tmp_path / "e.json")


def test_an_evaluation_that_an_editor_has_saved_is_the_same(evaluation, tmp_path):
    text = json.dumps(evaluation, indent=2)
    (tmp_path / "e.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert Results.read(tmp_path / "e.json").model_dump(mode="json") == evaluation


def test_any_spoilt_evaluation_is_shown_or_refused(evaluation, tmp_path):
    rng, shown = random.Random(0), 0
    for _ in range(200):
        (tmp_path / "e.json").write_text(json.dumps(spoilt(evaluation, rng)))
        with suppress(InputError):
            shown += bool(evaluation_page([("e", Results.read(tmp_path / "e.json"))] * 2))
    assert 10 < shown < 190
