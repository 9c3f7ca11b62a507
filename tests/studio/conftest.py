"""The sample recording, short recorded runs, and headless Chromium."""

import shutil
from pathlib import Path

import pytest

from pegwright.runs import Experiment, Runner
from pegwright.runs.recording import read_recording, record_episode


@pytest.fixture
def sample():
    """From `pegwright run assemble --scene disturbed --seed 1000002`. The hole slides away."""
    return Path(__file__).with_name("sample-v1.mcap")


@pytest.fixture
def record(tmp_path):
    """Records a one-line YAML tree as run.mcap, and reads that back."""

    def run(root, scene="paper", watchers=(), **options):
        tree = tmp_path / "tree.yaml"
        tree.write_text(f"trees:\n  Main:\n    {root}\n", encoding="utf-8")
        runner = Runner(Experiment(tree, scene, **options))
        record_episode(runner, 3, tmp_path / "run.mcap", watchers)
        return read_recording(tmp_path / "run.mcap")

    return run


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("there is no chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        arguments = ["--disable-gpu", "--disable-quic"]
        browser = playwright.chromium.launch(executable_path=chromium, args=arguments)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """Fails the test if a script throws, or if the page asks another machine for anything."""
    page, complaints = browser.new_page(viewport={"width": 1400, "height": 900}), []
    own = ("file:", "data:", "blob:", "http://127.0.0.1:")
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("request", lambda asked: asked.url.startswith(own) or complaints.append(asked.url))
    yield page
    page.close()
    assert not complaints
