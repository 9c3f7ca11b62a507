import hashlib
import json
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


def frames_of(path):
    video, frames = cv2.VideoCapture(str(path)), []
    while (frame := video.read()[1]) is not None:
        frames.append(frame)
    return frames, video.get(cv2.CAP_PROP_FPS)


def test_the_demo_assembles_and_films_without_harming_an_earlier_video(pegwright, tmp_path):
    (tmp_path / "demo.webm").write_text("mine")
    result = pegwright("demo")
    assert (result.returncode, result.stderr) == (0, "")
    assert "✓ Insert" in result.stdout
    assert "Goal reached" in result.stdout
    assert (tmp_path / "demo.webm").read_text() == "mine"
    frames, rate = frames_of(tmp_path / "demo-2.webm")
    assert (frames[0].shape, rate) == ((480, 640, 3), 15)
    assert 50 < len(frames) < 110
    assert np.abs(frames[0].astype(int) - frames[-1]).mean() > 5


def test_running_imports_neither_torch_nor_mujoco():
    program = (
        "import sys, pegwright.cli.demo, pegwright.studio.video\n"
        "from pegwright.runs import run_episode\n"
        "assert run_episode('assemble').success\n"
        "assert not {'torch', 'mujoco', 'onnx'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_eval_prints_one_json_object_with_the_benchmarks_keys(pegwright):
    result = pegwright("eval", "assemble", "--scene", "paper", "--episodes", 3, "--json")
    figures = json.loads(result.stdout)
    assert (figures["episodes"], figures["success_rate"], figures["failures"]) == (3, 1, {})
    assert figures["ci95"] == pytest.approx([0.4385, 1], abs=1e-4)
    assert figures["false_successes"] == 0
    assert 0 < figures["insert_time_s"] < figures["cycle_time_s"] < 7
    assert 0 < figures["penetration_mm"] < figures["peak_force_n"]
    pick = figures["models"]["pick"]
    assert (
        hashlib.sha256(Path(pick["path"], "model.onnx").read_bytes()).hexdigest() == pick["sha256"]
    )


def test_a_plugin_reaches_the_workers_and_its_prints_stay_out_of_the_json(pegwright, bench):
    bench.write(
        "noisy.py",
        "from pegwright.skills import Failed, Skill\n"
        "class Noisy(Skill):\n"
        "    why: str\n"
        "    def run(self):\n"
        "        print('hello')\n"
        "        raise Failed(self.why)\n",
    )
    bench.write(
        "noisy.xml",
        '<root BTCPP_format="4"><BehaviorTree ID="A"><Noisy why="{w}"/></BehaviorTree></root>',
    )
    common = "noisy.xml", "--plugin", "noisy.py", "--set", "w=[red]tired", "--seed", 5
    result = pegwright("eval", *common, "--episodes", 2, "--workers", 2, "--json")
    assert (result.returncode, json.loads(result.stdout)["failures"]) == (0, {"[red]tired": [5, 6]})
    result = pegwright("run", *common)
    assert (result.returncode, "✗ Noisy  [red]tired" in result.stdout) == (1, True)


def test_the_example_skill_runs(pegwright):
    result = pegwright("run", EXAMPLES / "probe.yaml", "--plugin", EXAMPLES / "touch_down.py")
    assert (result.returncode, "Goal not reached" in result.stdout) == (0, True)


def test_the_example_scene_is_assembled(pegwright):
    result = pegwright("run", "assemble", "--scene", EXAMPLES / "mixed_pins.yaml", "--json")
    assert json.loads(result.stdout)["success"]


def test_locate_finds_the_hole_in_a_saved_picture_and_draws_it(pegwright, bench, tmp_path):
    world = bench.world(extends="camera")
    frame = world.cell.feed.picture(world.scene.camera.frame)[..., ::-1]
    cv2.imwrite(str(tmp_path / "frame.jpg"), frame)
    found = json.loads(pegwright("locate", "frame.jpg", "--draw", "drawn.png", "--json").stdout)
    assert (found["x"], found["y"]) == pytest.approx((0.55, 0.1), abs=0.0004)
    blue, green, red = cv2.imread(str(tmp_path / "drawn.png")).astype(int).transpose(2, 0, 1)
    assert ((green > blue + 50) & (green > red + 50)).sum() > 200

    cv2.imwrite(str(tmp_path / "black.png"), 0 * frame)
    result = pegwright("locate", "black.png")
    assert (result.returncode, result.stdout) == (1, "The hole is not seen.\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train walk --out x", "Cannot train 'walk'"),
        ("train pick --out x --seed 1000000", "--seed"),
        ("train pick --out kept.mp4", "cannot be made"),
        ("locate kept.mp4", "not a whole PNG or JPEG"),
    ],
)
def test_bad_input_exits_2_with_its_cause(pegwright, tmp_path, arguments, message):
    (tmp_path / "kept.mp4").write_text("mine")
    result = pegwright(*arguments.split())
    assert (result.returncode, message in result.stderr) == (2, True), result.stderr
    assert "Traceback" not in result.stderr
    assert (tmp_path / "kept.mp4").read_text() == "mine"
