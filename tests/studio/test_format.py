"""Version 1 of the recording format."""

import json

import jsonschema
import pytest
from mcap.reader import make_reader

from pegwright.errors import InputError
from pegwright.runs.recording import read_recording
from pegwright.runs.recording.messages import TOPICS, Estimate, NodeChange, State


def test_the_sample_of_version_1_still_opens(sample):
    recording = read_recording(sample)
    assert (recording.header.seed, recording.header.setting.scene) == (1000002, "disturbed")
    assert list(recording.header.files) == ["assemble.yaml", "recover.yaml"]
    assert (recording.verdict.cause, recording.duration) == (None, 9.15)
    assert len(recording.all(State)) == 9.15 * 20 + 1
    assert [found.part for found in recording.all(Estimate)] == ["hole", "peg", "hole"]
    assert "missed" in [change.why for change in recording.all(NodeChange)]


def test_mcaps_own_reader_finds_every_topic_true_to_its_schema(sample):
    validators = {}
    with sample.open("rb") as file:
        for schema, channel, message in make_reader(file).iter_messages():
            assert (schema.encoding, channel.message_encoding) == ("jsonschema", "json")
            if channel.topic not in validators:
                validators[channel.topic] = jsonschema.Draft202012Validator(json.loads(schema.data))
            validators[channel.topic].validate(json.loads(message.data))
    assert validators.keys() == TOPICS.keys()


def test_a_file_cut_anywhere_opens_up_to_the_cut(sample, tmp_path):
    data, whole = sample.read_bytes(), read_recording(sample).messages
    for length in (*range(60_000, 60_400, 23), 130_000):
        (tmp_path / "cut.mcap").write_bytes(data[:length])
        cut = read_recording(tmp_path / "cut.mcap")
        assert cut.verdict is None
        assert cut.messages == whole[: len(cut.messages)]
        assert len(cut.all(State)) >= data[:length].count(b'"joints":[') - 1


def test_a_later_version_is_refused_by_name(sample, tmp_path):
    later = tmp_path / "later.mcap"
    later.write_bytes(sample.read_bytes().replace(b'"format":1,', b'"format":2,'))
    with pytest.raises(InputError, match=r"has format 2.*Update Pegwright"):
        read_recording(later)


@pytest.mark.parametrize(
    "content", [b"", b"trees: {}", b"\x89MCAP0\r\n", b"\x89MCAP0\r\n" + b"\xff" * 40]
)
def test_other_files_are_not_recordings(tmp_path, content):
    (tmp_path / "other.mcap").write_bytes(content)
    with pytest.raises(InputError, match="is not a recording"):
        read_recording(tmp_path / "other.mcap")
