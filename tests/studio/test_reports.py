"""The reports, as Chromium shows them."""

import shlex
from dataclasses import replace

import pytest
from playwright.sync_api import expect
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.summary.writer.event_file_writer import EventFileWriter

from pegwright.cli.main import main
from pegwright.runs import Episode, Experiment, Runner, summarise
from pegwright.runs.results import Results
from pegwright.studio.evaluation_page import rate_difference
from pegwright.trees import NodeError

MARKUP = "</script><img id=made src=x><!--"
SUCCESS = Episode(
    0, True, "SUCCESS", True, True, None, (), 5.0, 0.5, 8.0, 0.1, {}, (0.4, 0.1), (0.6, 0)
)


def episodes(successes, total, cause="jammed"):
    failure = replace(SUCCESS, success=False, status="FAILURE", cause=cause)
    return [replace(SUCCESS if n < successes else failure, seed=n) for n in range(total)]


def exit_status(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main([str(argument) for argument in arguments])
    return stopped.value.code


@pytest.fixture
def report(page, tmp_path):
    def show(*files):
        assert exit_status("report", *files, "--out", tmp_path / "page.html") == 0
        page.goto((tmp_path / "page.html").as_uri())

    return show


def node(page, name):
    return page.locator(".node", has=page.get_by_text(name, exact=True))


def test_a_runs_page_opens_on_the_reason_and_follows_its_slider(page, report, sample):
    report(sample)
    expect(page.locator("h1")).to_have_text("Succeeded after 1 setback")
    expect(page.locator(".verdict")).to_contain_text("The hole had moved 21.3 mm")
    expect(node(page, "Insert")).to_have_attribute("data-status", "FAILURE")
    expect(page.locator(".blackboard")).to_contain_text('"missed"')
    at_the_miss = page.locator("canvas").first.evaluate("canvas => canvas.toDataURL()")

    page.get_by_label("Time").fill("20")
    expect(page.locator("output")).to_have_text("1.00 / 9.15 s")
    expect(node(page, "Pick")).to_have_attribute("data-status", "RUNNING")
    expect(page.locator(".blackboard")).to_contain_text('"none"')
    assert page.locator("canvas").first.evaluate("canvas => canvas.toDataURL()") != at_the_miss

    page.get_by_title("Stop at Align").click()
    page.get_by_role("button", name="Play").click()
    expect(page.locator("output")).to_have_text("1.95 / 9.15 s")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    page.get_by_label("Time").fill("183")
    expect(page.locator(".timed")).to_contain_text("depth of the pins 20.0 mm")


def test_markup_in_a_tree_stays_text(page, report, record, tmp_path):
    record(f'AlwaysFailure: {{name: "{MARKUP}"}}', values=((MARKUP, MARKUP),))
    report(tmp_path / "run.mcap")
    for place in (".node .name", ".verdict p >> nth=0", ".blackboard th", ".timeline svg"):
        expect(page.locator(place)).to_contain_text(MARKUP)
    expect(page.locator("#made")).to_have_count(0)


def test_a_run_that_raised_in_its_first_tick_still_has_a_page(page, report, record, tmp_path):
    with pytest.raises(NodeError):
        record("Script: {code: \"n := 'a' * 2\"}")
    report(tmp_path / "run.mcap")
    expect(page.locator("h1")).to_have_text("Failed: a node raised")
    expect(page.locator(".verdict")).to_contain_text("tree.yaml:3: Script raised")
    expect(page.locator("output")).to_have_text("0.00 / 0.00 s")


def test_two_evaluations_are_compared(page, report, tmp_path):
    runner = Runner(Experiment("assemble"))
    for name, run in (("old.json", episodes(48, 80, MARKUP)), ("new.json", episodes(56, 70))):
        (tmp_path / name).write_text(Results.of(runner, run).model_dump_json())
    report(tmp_path / "old.json", tmp_path / "new.json")
    expect(page.locator("h1")).to_have_text("new.json succeeds more often than old.json")
    expect(page.locator(".figure")).to_have_text(["60.0%", "80.0%"])
    expect(page.locator("h3")).to_have_text([f"{MARKUP}: 32 (40.0%)", "jammed: 14 (20.0%)"])
    expect(page.locator("circle:has(title)")).to_have_count(2 * (80 + 70))
    expect(page.locator("#made")).to_have_count(0)


def test_the_difference_of_two_rates_is_that_of_newcombes_example():
    first, second = summarise(episodes(48, 80)), summarise(episodes(56, 70))
    assert rate_difference(first, second) == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)


def test_an_evaluations_command_repeats_its_failure(page, report, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my tree.yaml").write_text('trees:\n  T:\n    ScriptCondition: {code: "n > 1"}\n')
    words = "--scene paper --set n=1 --episodes 2 --seed 417 --workers 1 --out e.json"
    assert exit_status("eval", "my tree.yaml", *words.split()) == 0
    report("e.json")
    command = shlex.split(page.locator(".command").first.inner_text())
    assert exit_status(*command[1:]) == 1
    assert exit_status("replay", "417.mcap") == 0


def test_a_training_folder_shows_its_curves(page, report, tmp_path):
    writer = EventFileWriter(str(tmp_path / "models" / "training" / "insert"))
    for step, value in ((100, 0.25), (200, 0.75)):
        writer.add_event(
            Event(step=step, summary={"value": [{"tag": MARKUP, "simple_value": value}]})
        )
    writer.close()
    report(tmp_path / "models")
    expect(page.locator("h1")).to_contain_text("insert")
    expect(page.locator("h2")).to_have_text(f"{MARKUP} ends at 0.75")
    expect(page.locator("svg path")).to_have_count(2)
