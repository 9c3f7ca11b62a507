import json
import math

import cv2
import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from pegwright.sim.scene_file import load_scene
from pegwright.sim.simulation import Simulation
from pegwright.training.episodes import Episodes
from pegwright.training.files import Run
from pegwright.training.locate import NETWORKS, info_nce, train_close, train_wide
from pegwright.training.ppo import train_policy
from pegwright.training.scenes import scene_of_one_part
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
    train_policy(TASKS["align"], load_scene("paper"), run, 25_000, 32, 1, lambda *_: None)
    rewards = [value for _, value in curve(run.work, "reward")]
    assert np.mean(rewards[-6:]) > np.mean(rewards[:6]) + 0.1


def test_a_kit_of_one_trains_on_the_close_fit_that_the_task_asks_for(bench):
    scene = scene_of_one_part(bench.write("one.yaml", "extends: paper\nparts: {only: {}}"))
    close, _ = TASKS["insert"].variants(scene)[1]
    assert [part.clearance_mm for part in close.kit.values()] == [0.1]


def test_an_estimator_trains_from_rendered_pictures(command, tmp_path, monkeypatch):
    def stamps():
        return {path: path.stat().st_mtime_ns for path in tmp_path.glob("mine/training/pic*/*")}

    monkeypatch.setitem(NETWORKS, "locate-wide", (train_wide, 4000))
    monkeypatch.setitem(NETWORKS, "locate-close", (train_close, 64))
    small = ("--out", "mine", "--layouts", 8, "--workers", 1)
    assert command("pictures", *small).returncode == 0
    rendered = stamps()
    assert command("train", "locate", *small).returncode == 0
    assert (len(rendered), stamps()) == (8, rendered)
    # Guessing the middle of the table would be 140 mm off.
    assert curve(tmp_path / "mine/training/locate-wide", "error_mm")[-1][1] < 50
    measured = command("eval-locate", "--models", "mine", "--episodes", 1, "--json")
    assert json.loads(measured.stdout)["episodes"] == 1


def test_an_estimator_trains_from_a_users_pictures_and_notices_new_poses(command, bench, tmp_path):
    world, folder = bench.world(extends="camera"), tmp_path / "my pictures"
    folder.mkdir()
    cv2.imwrite(str(folder / "1.jpg"), world.cell.feed.picture(world.scene.camera.frame)[..., ::-1])
    (folder / "poses.csv").write_text("Picture;X mm;Y mm;Yaw\n1.jpg;550;100;0\n")
    line = (
        "train",
        "locate",
        "--pictures",
        folder,
        "--out",
        "mine",
        "--samples",
        1,
        "--workers",
        1,
    )
    assert command(*line).returncode == 0
    assert (tmp_path / "mine/locate-close/model.onnx").is_file()
    assert command(*line).stdout.count("Already trained") == 2
    (folder / "poses.csv").write_text("Picture;X mm;Y mm;Yaw\n1.jpg;551;100;0\n")
    assert "has changed since" in command(*line).stderr
