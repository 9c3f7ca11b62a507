"""Ctrl-C, kills, a second command in the same folder, and damaged files of work."""

import json
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from pegwright.errors import InputError
from pegwright.models import load_model
from pegwright.sim.scene_file import load_scene
from pegwright.skills.interface import PolicyManifest
from pegwright.skills.policy import SHIPPED
from pegwright.training import pictures
from pegwright.training.files import Run

TRAIN = shlex.split("train align --scene paper --samples 1440 --cells 2 --workers 1 --out 'mes é'")


def stopped_by(how, checkpoint_seconds, meanwhile=lambda: None):
    """A real process, held still after its second line of progress."""
    code = f"""import signal
from pegwright.cli import run_options
from pegwright.cli.main import main
from pegwright.training import files
signal.signal(signal.SIGINT, signal.default_int_handler)
files.CHECKPOINT_SECONDS, run_options._LONGEST_SILENCE = {checkpoint_seconds}, 0
main({TRAIN})"""
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE, text=True) as first:
        try:
            lines = (line for line in first.stderr if "success" in line)
            begun = next(lines) + next(lines)
            first.send_signal(signal.SIGSTOP)
            meanwhile()
        finally:
            first.send_signal(how)
            first.send_signal(signal.SIGCONT)
        return begun + first.communicate()[1], first.returncode


def test_training_goes_on_after_a_kill_and_after_ctrl_c_and_admits_no_second_command(command):
    def samples():
        assert not Path("mes é/align").exists()
        return torch.load("mes é/training/align/checkpoint.pt")["samples"]

    def second_command():
        result = command(*TRAIN)
        assert (result.returncode, "Another command is training" in result.stderr) == (2, True)

    stopped_by(signal.SIGKILL, 0, second_command)
    killed_at = samples()
    message, status = stopped_by(signal.SIGINT, 30)
    assert (status, "Run the same command" in message) == (130, True)
    stopped_at = samples()
    assert 0 < killed_at < stopped_at

    assert "belongs to another run" in command(*TRAIN, "--seed", 1).stderr
    message, status = stopped_by(signal.SIGCONT, 30)
    assert (status, message.split(" success")[0]) == (0, f"align: {stopped_at + 48:,} of 1,440")
    assert "Already trained" in command(*TRAIN).stdout
    assert load_model(Path("mes é/align"), PolicyManifest).manifest.command == (
        "pegwright train align --scene paper --seed 0 --samples 1440 --cells 2 --out DIR"
    )
    ran = command("run", "assemble-once", "--scene", "paper", "--models", "mes é", "--json")
    models = json.loads(ran.stdout)["models"]
    assert models["align"]["path"] == str(Path("mes é/align").resolve())
    assert models["pick"]["path"] == str(SHIPPED / "pick")


def damaged(whole, rng):
    cut, flipped = rng.integers(len(whole)), bytearray(whole)
    flipped[cut] ^= 1 << rng.integers(8)
    return whole[:cut] if rng.random() < 0.3 else bytes(flipped)


def test_a_damaged_checkpoint_is_named_and_never_gives_other_weights(tmp_path):
    run, weights = Run("pick", tmp_path, "paper", 0, "test"), torch.arange(500.0)
    with run.claimed(), run.checkpoints(lambda: {"weights": weights}):
        pass
    path, rng, refused = run.work / "checkpoint.pt", np.random.default_rng(0), 0
    whole = path.read_bytes()
    for _ in range(200):
        path.write_bytes(damaged(whole, rng))
        try:
            assert torch.equal(run.restore()["weights"], weights)
        except InputError as error:
            assert str(error).startswith(f"{path} is damaged")
            refused += 1
    assert refused > 100


def test_only_the_layouts_that_are_missing_or_damaged_are_rendered_again(tmp_path, monkeypatch):
    def layouts():
        return list(pictures.data_set(load_scene("camera"), tmp_path, 3, 0, 1))

    before, asked, render = layouts(), [], pictures._rendered
    _, cut, lost = sorted(tmp_path.rglob("*.npz"))
    cut.write_bytes(cut.read_bytes()[:1000])
    lost.unlink()
    monkeypatch.setattr(pictures, "_rendered", lambda *job: asked.append(job[2]) or render(*job))
    for old, new in zip(before, layouts(), strict=True):
        assert all(map(np.array_equal, old.pictures, new.pictures))
    assert asked == [1, 2]


def test_a_diverged_network_is_not_saved(tmp_path):
    network = torch.nn.Linear(2, 2)
    torch.nn.init.constant_(network.bias, np.nan)
    with pytest.raises(InputError, match="training diverged"):
        Run("pick", tmp_path, "paper", 0, "test").export(network, torch.zeros(2, 2), None)
    assert not list(tmp_path.iterdir())
