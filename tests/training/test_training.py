import json
import math
import signal
import subprocess
import sys
import time

import cv2
import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from pegwright.sim.scene_file import load_scene
from pegwright.sim.simulation import Simulation
from pegwright.skills.policy import SHIPPED
from pegwright.training.episodes import Episodes
from pegwright.training.files import Run
from pegwright.training.locate import info_nce
from pegwright.training.ppo import train_policy
from pegwright.training.tasks import TASKS


def curve(folder, name):
    return [
        (point.step, point.value) for point in EventAccumulator(str(folder)).Reload().Scalars(name)
    ]


def test_info_nce_matches_a_hand_worked_value():
    # Each row has one twin at similarity 1 and two others at 0.
    rows = torch.tensor([[1.0, 0], [0, 2], [3, 0], [0, 1]])
    assert info_nce(rows, 0.5).item() == pytest.approx(-math.log(math.e**2 / (math.e**2 + 2)))


@pytest.mark.parametrize("name", TASKS)
def test_every_task_starts_at_rest_and_standing_still_never_succeeds(name):
    sim = Simulation(load_scene("paper"), np.random.default_rng(0), "mujoco", 32)
    episodes = Episodes(TASKS[name](sim, 32))
    start, still = sim.peg.vector.copy(), np.zeros((32, 7), np.float32)
    still[:, 6] = 1 if name == "pick" else -1
    assert not any(episodes.step(still).ended.any() for _ in range(10))
    assert np.abs(sim.peg.vector - start)[:, :3].max() < 0.001


def test_ppo_raises_the_reward(tmp_path):
    run = Run("align", tmp_path, "paper", 0, "test")
    train_policy(TASKS["align"], load_scene("paper"), run, 50_000, 64, 2, lambda *_: None)
    rewards = [value for _, value in curve(run.work, "reward")]
    assert np.mean(rewards[-6:]) > np.mean(rewards[:6]) + 0.1


def test_training_resumes_after_ctrl_c_and_its_model_is_used(pegwright, tmp_path):
    arguments = [
        "train",
        "insert",
        "--scene",
        "paper",
        "--samples",
        "6000",
        "--cells",
        "8",
        "--workers",  # torch's threads spin when other tests have the cores
        "1",
        "--out",
        "mine",
    ]
    first = subprocess.Popen(
        [sys.executable, "-m", "pegwright", *arguments],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    while "samples" not in (line := first.stderr.readline()):
        assert line
    time.sleep(0.1)
    first.send_signal(signal.SIGINT)
    assert "Run the same command" in first.communicate()[1]
    assert first.returncode == 130
    assert not (tmp_path / "mine" / "insert").exists()
    stopped_at = torch.load(tmp_path / "mine/training/insert/checkpoint.pt")["samples"]

    assert "another run" in pegwright(*arguments, "--seed", 1).stderr
    second = pegwright(*arguments)
    assert second.returncode == 0
    assert f"insert: {stopped_at + 192:,} of 6,000" in second.stderr
    manifest = json.loads((tmp_path / "mine/insert/manifest.json").read_text())
    assert manifest["command"].startswith(
        "pegwright train insert --scene paper --seed 0 --samples 6000"
    )
    assert "Already trained" in pegwright(*arguments).stdout

    models = json.loads(
        pegwright("run", "assemble-once", "--scene", "paper", "--models", "mine", "--json").stdout
    )["models"]
    assert models["insert"]["path"] == str(tmp_path / "mine" / "insert")
    assert models["pick"]["path"] == str(SHIPPED / "pick")


def test_a_model_that_another_run_made_is_never_replaced(pegwright, tmp_path):
    (tmp_path / "mine" / "pick").mkdir(parents=True)
    result = pegwright("train", "policies", "--out", "mine")
    assert (result.returncode, "exists already" in result.stderr) == (2, True)


def test_an_estimator_trains_from_rendered_pictures(pegwright, tmp_path):
    assert pegwright("pictures", "--out", "mine", "--layouts", 8).returncode == 0
    rendered = {
        path: path.stat().st_mtime_ns for path in tmp_path.glob("mine/training/pictures-*/*")
    }
    assert (
        pegwright("train", "locate", "--out", "mine", "--layouts", 8, "--samples", 4000).returncode
        == 0
    )
    assert len(rendered) == 8
    assert rendered == {path: path.stat().st_mtime_ns for path in rendered}
    # Guessing the middle of the table would be 140 mm off.
    assert curve(tmp_path / "mine/training/locate-wide", "error_mm")[-1][1] < 50
    result = json.loads(
        pegwright("eval-locate", "--models", "mine", "--episodes", 1, "--json").stdout
    )
    assert result["episodes"] == 1


def test_an_estimator_trains_from_a_users_pictures(pegwright, bench, tmp_path):
    world, folder = bench.world(extends="camera"), tmp_path / "my pictures"
    folder.mkdir()
    cv2.imwrite(str(folder / "1.jpg"), world.cell.feed.picture(world.scene.camera.frame)[..., ::-1])
    (folder / "poses.csv").write_text("Picture;X mm;Y mm;Yaw\n1.jpg;550;100;0\n")
    assert (
        pegwright(
            "train", "locate", "--pictures", folder, "--out", "mine", "--samples", 4000
        ).returncode
        == 0
    )
    assert curve(tmp_path / "mine/training/locate-wide", "error_mm")[-1][1] < 15
    assert (tmp_path / "mine/locate-close/model.onnx").is_file()
