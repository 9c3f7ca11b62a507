"""Reading demonstrations, and cutting the insertion from them."""

from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from pegwright.errors import InputError
from pegwright.runs.recording import read_recording
from pegwright.runs.recording.mcap_file import RecordingWriter
from pegwright.runs.recording.messages import Estimate, State, Verdict
from pegwright.training.demonstrations.demonstration import POSE, VELOCITY, WRENCH
from pegwright.training.demonstrations.sources import find_demonstrations, read_insertions

SAMPLE = Path(__file__).parents[1] / "studio" / "sample-v1.mcap"
HEADINGS = "time,x,y,z,roll,pitch,yaw,fx,fy,fz,tx,ty,tz"


def descent(rate=20):
    """30 mm at 20 mm/s into a hole that is turned by 90°, then a press of 6 N for 0.5 s.

    It starts 3 mm along the base's y, and feels 1 N that way in the bores. The peg weighs 2 N.
    """
    rows = np.zeros((2 * rate + 1, 13))
    time = rows[:, 0] = np.arange(len(rows)) / rate
    height = np.maximum(0.03 - 0.02 * time, 0)
    rows[:, 1:4] = np.column_stack([0 * time + 0.5, 0.1 + height / 10, 0.05 + height])
    rows[:, 6], rows[:, 8], rows[:, 9] = np.pi / 2, time > 0.51, 6 * (time > 1.51) - 2
    return rows


def as_text(rows, headings=HEADINGS, separator=","):
    return "\n".join([headings, *(separator.join(f"{n:.9f}" for n in row) for row in rows)])


def changed(columns, factor):
    rows = descent()
    rows[:, columns] *= factor
    return rows


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "a.csv").write_bytes(text.encode(encoding))
        return read_insertions([tmp_path / "a.csv"], pin_length=0.02)[0]

    return read


def test_an_insertion_counts_from_its_end_in_the_holes_axes(read):
    rows = read(as_text(descent()))
    assert rows[0, POSE] == pytest.approx([0.0025, 0, 0.025, 0, 0, 0], abs=0.00101)
    assert rows[10, POSE][0] == pytest.approx(rows[10, POSE][2] / 10)
    assert rows[0, VELOCITY] == pytest.approx([-0.002, 0, -0.02, 0, 0, 0], abs=1e-6)
    assert rows[-1, WRENCH] == pytest.approx([1, 0, 6, 0, 0, 0], abs=1e-6)
    assert rows[-1, VELOCITY][2] < 0  # it stands still, but is meant to go down


def test_pauses_and_earlier_attempts_are_left_out(read):
    clean = descent()
    rows = np.vstack([clean[:12], clean[:20], np.repeat(clean[20:21], 50, axis=0), clean[21:]])
    rows[:, 0] = np.arange(len(rows)) / 20
    assert read(as_text(rows)) == pytest.approx(read(as_text(clean)), abs=1e-6)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (
            "Trial 3;;;\r\n\r\n"
            + as_text(descent(), HEADINGS.upper().replace(",", ";"), ";").replace(".", ",")
            + "\r\n;;;;",
            "utf-8-sig",
        ),
        (
            as_text(
                descent() * [1e3, 1e3, 1e3, 1e3, 1, 1, 180 / np.pi, 1, 1, 1, 1, 1, 1],
                "Time (ms)\tX [mm]\ty_mm\tz mm\tRoll\tPitch\tYaw (°)\tForce X (N)\tF_y\tFz [N]\t"
                "T_x (N·m)\tMy\tTorque Z [Nm]",
                "\t",
            ),
            "utf-16",
        ),
        (as_text(descent()[:, ::-1], ",".join(HEADINGS.split(",")[::-1]) + ",note"), "utf-8"),
        (as_text(descent() + np.pi * (np.arange(13) == 4)), "utf-8"),  # a tool whose z is down
        (as_text(changed([3], 1000), f"{HEADINGS}\ns,m,m,[mm],rad,-,,N,N,N,N·m"), "utf-8"),
    ],
    ids=["semicolons", "units", "order", "flipped", "row of units"],
)
def test_a_demonstration_reads_as_spreadsheets_save_it(read, text, encoding):
    assert read(text, encoding) == pytest.approx(read(as_text(descent())), abs=1e-6)


def test_a_faster_log_gives_the_same_insertion(read):
    fast, slow = (read(as_text(descent(rate)))[-25:] for rate in (200, 20))
    assert fast == pytest.approx(slow, abs=1e-6)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (as_text(descent(), HEADINGS.replace("fy", "grip")), "csv:1: add a column headed 'fy'"),
        (as_text(descent(), HEADINGS + ",z_mm"), "csv:1: two columns give z"),
        (as_text(descent()).replace("0.078000000", "n/a"), "csv:4: the z"),
        (as_text(np.vstack([descent(), descent()])), "csv:43: the time 0 s follows 2 s"),
        (as_text(changed([1, 2, 3], 1000)), "z_mm"),
        (as_text(changed([0], 1000)), "time_ms"),
        (as_text(changed([0], 200)), "counts as a pause"),
        (as_text(changed([6], 57.3)), "csv:2: .*yaw_deg"),
        (as_text(changed([9], -1)), r"-6.0 N.*pressing down reads as \+z"),
        (as_text(changed([9], 1000)), "fz_mN"),
        (as_text(changed([3], -1)), "with z up"),
        (as_text(descent()[:11]), "ends 10.0 mm below its highest point"),
        (as_text(descent()[:1]), "ends 0.0 mm below"),
        (HEADINGS, "no rows"),
        ("", "no row of headings"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_demonstration_is_explained(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_table_with_any_cells_changed_gives_numbers_or_a_message(read):
    rng = np.random.default_rng(0)
    odd = ["", "nan", "1e308", "-1e308", "1e-320", '"', "\0", "\n", "1,5", "9 mm", "9 N", "time"]
    for _ in range(150):
        rows = [line.split(",") for line in as_text(descent()).splitlines()]
        for _ in range(2):
            rows[rng.integers(len(rows))][rng.integers(13)] = odd[rng.integers(len(odd))]
        with suppress(InputError):
            assert np.abs(read("\n".join(map(",".join, rows)))).max() < 1e4


def rewritten(path, changes):
    recording, writer = read_recording(SAMPLE), RecordingWriter(path)
    for message in (recording.header, *recording.messages):
        writer.write(message.model_copy(update=changes.get(type(message))))
    writer.close()
    return path


def test_a_recording_gives_its_last_insertion_without_its_truth(tmp_path):
    nowhere = [9.0] * 6
    lies = {
        State: {"peg": nowhere, "hole": nowhere, "contact": 99.0, "hand_width": 9.0},
        Estimate: {"truth": nowhere},
        Verdict: {"cause": "goal not reached", "peak_force_n": 99.0},
    }
    honest, lying = read_insertions([SAMPLE, rewritten(tmp_path / "lies.mcap", lies)], 0.02)
    assert np.array_equal(honest, lying)
    assert honest[0, POSE][2] == pytest.approx(0.026, abs=0.002)
    assert len(honest) < 60


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({Verdict: {"status": "FAILURE"}}, "did not end in SUCCESS"),
        ({Estimate: {"part": "peg"}}, "never found the hole"),
        ({Estimate: {"pose": [9.0] * 6}}, "never goes into the hole"),
    ],
)
def test_a_recording_of_no_insertion_is_refused(tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        read_insertions([rewritten(tmp_path / "run.mcap", changes)], 0.02)


def test_a_recording_of_other_pins_than_the_scenes_is_refused():
    with pytest.raises(InputError, match="its pins are 20 mm long, and the scene's 16 mm"):
        read_insertions([SAMPLE], 0.016)


def test_a_folder_stands_for_its_demonstrations(tmp_path):
    for name in ("b.CSV", "a.mcap", "._a.mcap", "notes.txt"):
        (tmp_path / name).touch()
    found = find_demonstrations([tmp_path, tmp_path / "a.mcap"])
    assert [path.name for path in found] == ["a.mcap", "b.CSV"]
    with pytest.raises(InputError, match=r"notes\.txt holds no demonstrations"):
        find_demonstrations([tmp_path / "notes.txt"])
    for number in range(99):
        (tmp_path / f"{number}.csv").touch()
    with pytest.raises(InputError, match="101 demonstrations"):
        find_demonstrations([tmp_path])
