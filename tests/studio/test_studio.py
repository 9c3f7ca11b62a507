"""The studio's controls, and whom it lets in."""

import http.client
import re
import signal
import subprocess
import sys
from contextlib import closing
from unittest import mock
from urllib.parse import urlsplit

import pytest
import viser
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from pegwright.errors import InputError
from pegwright.runs.recording import read_recording
from pegwright.studio.server import Studio
from pegwright.trees.files.reading import find_tree

TREE = """trees:
  Main:
    Sequence:
      - Sleep: {name: Wait, msec: 600}
      - LocateHole: {pose: "{hole}"}
      - Sleep: {name: "<b>Rest</b>", msec: 200}
"""


@pytest.fixture
def live(page, tmp_path):
    """The page of a running `pegwright studio`, without the 3D view, which is slow to draw here."""
    (tmp_path / "tree.yaml").write_text(TREE)
    command = [sys.executable, "-m", "pegwright", "studio", "tree.yaml", "--scene", "paper"]
    command += ["--port", "0", "--no-browser"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as studio:
        try:
            url = studio.stdout.readline().split()[4]
            assert url.startswith("http://127.0.0.1:")
            page.route("**/cell", lambda route: route.abort())
            page.goto(url)
            expect(page.locator("output")).to_have_text("0.00 / 0.00 s")
            yield page
            studio.send_signal(signal.SIGINT)
            assert studio.wait(30) == 0
        finally:
            studio.kill()


@pytest.fixture
def studio(sample):
    with closing(Studio(read_recording(sample), "sample", "127.0.0.1", 0)) as studio:
        yield studio


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def located_hole(page, end="0.95"):
    expect(page.locator("h1").last).to_have_text("Failed: goal not reached")
    expect(page.locator("output")).to_have_text(f"{end} / {end} s")
    return [float(n) for n in page.locator(".blackboard code").inner_text()[1:-1].split(",")]


def test_a_run_is_stepped_stopped_pushed_and_restarted(live):
    clock = live.locator("output")
    press(live, "Step")
    expect(clock).to_have_text("0.05 / 0.05 s")
    live.get_by_title("Stop at LocateHole").click()
    press(live, "Run")
    expect(clock).to_have_text("0.60 / 0.60 s")
    expect(live.locator(".leaf[data-status=RUNNING] .name")).to_have_text("LocateHole")
    live.get_by_title("Stop at LocateHole").click()
    press(live, "Run")
    before = located_hole(live)

    press(live, "Restart")
    expect(clock).to_have_text("0.00 / 0.00 s")
    press(live, "+y")
    press(live, "Run")
    after = located_hole(live)
    assert (after[0] - before[0], after[1] - before[1]) == pytest.approx((0, 0.02), abs=2e-4)

    live.get_by_label("Seed").fill("5")
    live.get_by_label("Scene").select_option("tight")
    expect(clock).to_have_text("0.00 / 0.00 s")
    press(live, "Run")
    elsewhere = located_hole(live, end="0.80")  # its camera needs one reading, a tracker four
    assert elsewhere[:2] != pytest.approx(before[:2], abs=0.005)


def test_saving_the_tree_reloads_it_and_shows_mistakes_by_line(live, tmp_path):
    expect(live.locator(".name").last).to_have_text("<b>Rest</b>")
    (tmp_path / "tree.yaml").write_text(TREE.replace("LocateHole", "LocateHoel"))
    expect(live.locator(".problems")).to_contain_text("tree.yaml:5:")
    expect(live.locator(".problems")).to_contain_text("5 │       - LocateHoel")

    (tmp_path / "tree.yaml").write_text(TREE.replace("Wait, msec: 600", "Linger, msec: 19000"))
    expect(live.locator(".problems")).to_have_count(0)
    expect(live.locator(".leaf[data-status=RUNNING] .name")).to_have_text("Linger")
    press(live, "Run")
    press(live, "Pause")
    expect(live.get_by_role("button", name="Run", exact=True)).to_be_visible()
    expect(live.locator(".verdict")).to_have_count(0)


def test_keys_and_buttons_jog_the_peg_and_the_attempt_is_saved(live, tmp_path):
    expect(live.get_by_text("Demonstrate by hand")).to_be_hidden()
    (tmp_path / "tree.yaml").write_text(find_tree("demonstrate").read_text().replace(".yaml", ""))
    expect(live.get_by_label("Move −z")).to_be_disabled()
    expect(live.get_by_text("Demonstrate by hand")).to_be_visible()
    press(live, "Run")
    live.get_by_label("Size of a step").select_option("1.5 mm, 0.5°")
    live.get_by_label("Move +z").click(delay=700)
    expect(live.locator(".jog tr").nth(3)).to_contain_text(re.compile(r"[3-6]\d\.\d mm"))
    live.keyboard.down("s")
    press(live, "Save attempt")
    expect(live.get_by_text("Saved demonstrations")).to_be_visible()
    saved = read_recording(tmp_path / "demonstrations" / "by-hand-01.mcap")
    assert saved.verdict.cause is None
    press(live, "Next attempt")
    expect(live.get_by_label("Seed")).to_have_value("1")


def test_scrubbing_a_recording_moves_the_3d_cell(page, studio):
    page.route("**/cell", lambda route: route.abort())
    page.goto(studio.url)
    expect(page.locator(".verdict")).to_contain_text("Insert failed: missed")
    page.get_by_label("Time").fill("183")
    seated = pytest.approx([0, 0, 0.02], abs=0.001)  # on pins of 20 mm
    for _ in range(300):
        page.wait_for_timeout(100)
        parts = [part.position for part in studio._view._bodies[-3:]]
        if len(parts) == 3 and parts[1] - parts[0] == seated:
            return
    pytest.fail(f"the peg and the hole stayed at {parts}")


@pytest.mark.parametrize("path", ["studio", "cell"])
def test_only_the_studios_own_page_may_open_a_socket(studio, path):
    address, protocols = f"ws{studio.url[4:]}{path}", [f"viser-v{viser.__version__}"]
    with connect(
        address, origin=studio.url[:-1], subprotocols=protocols, max_size=None, proxy=None
    ) as own:
        assert own.recv(30)
    for origin in ("http://example.test", "null", "http://127.0.0.1:1"):
        with pytest.raises(InvalidStatus, match="403"):
            connect(address, origin=origin, subprotocols=protocols, proxy=None)


def test_pages_are_served_only_under_this_machines_names(studio):
    def get(path, **headers):
        with closing(http.client.HTTPConnection(urlsplit(studio.url).netloc)) as connection:
            connection.request("GET", path, headers=headers)
            return connection.getresponse()

    assert get("/", Host="localhost:9000").status == 200  # through a forwarded port
    assert get("/cell").headers["Content-Security-Policy"] == "frame-ancestors 'self'"
    assert get("/", Host="example.test").status == 403
    assert get("/cell?websocket=ws://example.test").status == 404


def test_an_empty_host_is_not_taken_for_every_address(sample):
    with pytest.raises(InputError, match="not an address of this machine"):
        Studio(read_recording(sample), "sample", "", 0)


def test_asking_for_a_public_link_opens_no_tunnel(studio):
    with mock.patch("viser._viser.ViserTunnel", side_effect=AssertionError) as tunnel:
        assert studio._server.request_share_url() is None
    tunnel.assert_not_called()
