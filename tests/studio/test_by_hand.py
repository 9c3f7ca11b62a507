"""Demonstrating by hand, through the studio's session."""

import queue

import pytest
from pydantic import ValidationError

from pegwright.runs import Experiment
from pegwright.studio.session import Order, Session
from pegwright.training.demonstrations.demonstration import POSE, WRENCH
from pegwright.training.demonstrations.sources import find_demonstrations, read_insertions

DOWN = Order(do="jog", step=[0, 0, -0.001, 0, 0, 0])


class Script:
    """Stands in for the queue of orders. None lets a period pass, without waiting for it."""

    def __init__(self, orders):
        self.orders = orders

    def get(self, timeout):
        if (order := next(self.orders)) is None:
            raise queue.Empty
        return order


def serve(person, folder, scene="paper"):
    session = Session(Experiment("demonstrate", scene, "mujoco"), 2, folder)
    session.orders = Script(person(session))
    with pytest.raises(StopIteration):
        session.serve()


def attempt(session):
    return session.status()["attempt"]


def reach_jog(session):
    yield Order(do="run")
    while not attempt(session)["felt"]:
        assert session.status()["state"] == "running"
        yield None


def press_home(session):
    while session.status()["state"] != "ended":
        assert session.recording.duration < 30
        yield from (DOWN, None)


def test_a_jogged_insertion_is_saved_as_a_demonstration(bench, tmp_path):
    folder = tmp_path / "shown"
    folder.mkdir()
    (folder / "by-hand-01.mcap").write_text("an earlier one")

    def person(session):
        yield from reach_jog(session)
        yield Order(do="save")  # too early
        yield from [None] * 20
        before = attempt(session)["felt"]
        assert before["wrench"][2] == pytest.approx(-2.5, abs=2.5)  # the peg's weight
        yield from (Order(do="pause"), DOWN, *[None] * 30)  # a key takes the run on
        after = attempt(session)["felt"]
        assert after["offset"][2] - before["offset"][2] == pytest.approx(-0.001, abs=0.0002)
        yield from press_home(session)
        assert session.recording.verdict.cause is None
        assert session.recording.duration > 6
        yield from (Order(do="save"), Order(do="save"))
        assert attempt(session)["note"] == f"Saved {folder / 'by-hand-02.mcap'}"

    serve(person, folder, bench.write("hurried.yaml", "extends: paper\ntime_limit_s: 5"))
    earlier, saved = find_demonstrations([folder])
    assert earlier.read_text() == "an earlier one"
    (rows,) = read_insertions([saved], pin_length=0.02)
    assert rows[0, POSE][2] == pytest.approx(0.025, abs=0.001)
    assert rows[-1, WRENCH][2] > 3


def test_an_attempt_that_cannot_be_written_is_kept(tmp_path):
    folder = tmp_path / "shown"
    folder.write_text("a file")

    def person(session):
        yield from reach_jog(session)
        yield from press_home(session)
        yield Order(do="save")
        assert "cannot be made" in attempt(session)["note"]
        folder.unlink()
        yield Order(do="save")

    serve(person, folder)
    assert [path.name for path in folder.iterdir()] == ["by-hand-01.mcap"]


def test_a_failed_attempt_is_not_saved(tmp_path):
    def person(session):
        yield from reach_jog(session)
        for _ in range(50):  # clear of the block
            yield from (Order(do="jog", step=[0, 0.002, 0, 0, 0, 0]), None)
        yield from press_home(session)
        assert session.recording.verdict.cause == "missed"
        assert not attempt(session)["canSave"]
        yield Order(do="save")

    serve(person, tmp_path / "shown")
    assert not (tmp_path / "shown").exists()


@pytest.mark.parametrize("step", ["[0, 0, -1, 0, 0, 0]", "[0, 0, NaN, 0, 0, 0]", "[0.001]"])
def test_a_wild_step_is_refused(step):
    with pytest.raises(ValidationError):
        Order.model_validate_json(f'{{"do": "jog", "step": {step}}}')
