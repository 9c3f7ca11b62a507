"""Aligning demonstrations, fitting models to them, and inserting with those."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from gmr import GMM
from hmmlearn.hmm import GaussianHMM

from pegwright.cli.main import main
from pegwright.runs import run_episode
from pegwright.skills import Pose
from pegwright.skills.demonstrated.imitation import ImitationManifest
from pegwright.training.demonstrations.alignment import align
from pegwright.training.demonstrations.controller import Controller
from pegwright.training.demonstrations.demonstration import SCALES, VELOCITY, WRENCH
from pegwright.training.demonstrations.mixtures import regression
from pegwright.training.demonstrations.primitive import fit_primitive
from pegwright.training.demonstrations.spreadsheets import read_csv
from pegwright.training.onnx_models import save_graph

ROOT = Path(__file__).parents[2]
SHOWN = ROOT / "examples" / "demonstrations"
METHODS = ("dmp", "gmr", "hmm")


def stepper(controller):
    """From pose and wrench to velocity and memory, which it keeps."""
    session = onnxruntime.InferenceSession(controller.graph().SerializeToString())
    memory = np.zeros(controller.memory)

    def step(pose, wrench):
        nonlocal memory
        given = np.concatenate([pose, wrench, memory], dtype=np.float32)[None]
        velocity, memory = np.split(session.run(None, {"input": given})[0][0], [6])
        return velocity, memory

    return step


def test_aligning_brings_a_touch_to_one_moment():
    def insertion(above, below):
        rows = np.zeros((above + below, 18))
        rows[:, 2] = np.r_[np.linspace(0.03, 0.021, above), np.linspace(0.02, 0, below)]
        rows[above, 8] = 8
        return rows

    aligned = align([insertion(5, 40), insertion(15, 25), insertion(30, 12)])
    assert aligned.shape == (3, 40, 18)
    assert aligned[:, :, 8].argmax(1).tolist() == [15, 15, 15]


@pytest.fixture
def mixture():
    rng = np.random.default_rng(0)
    roots = rng.normal(size=(3, 12, 12)) / 6
    covariances = roots @ roots.swapaxes(1, 2) + np.eye(12)
    return GMM(3, [0.5, 0.3, 0.2], rng.normal(size=(3, 12)) / 2, covariances)


def test_the_graph_regresses_as_gmr_does(mixture):
    step = stepper(regression(mixture, np.tile(mixture.priors, (3, 1)), np.arange(6, 12)))
    sensed = np.random.default_rng(1).normal(size=(10, 6))
    velocities = np.array([step(np.ones(6), row * SCALES[WRENCH])[0] for row in sensed])
    expected = mixture.predict(np.arange(6), sensed)
    assert velocities / SCALES[VELOCITY] == pytest.approx(expected, abs=1e-4)


def test_the_graph_follows_the_stage_as_hmmlearn_does(mixture):
    hmm = GaussianHMM(3, "full")
    hmm.startprob_, hmm.means_ = mixture.priors, mixture.means[:, :6]
    hmm.covars_ = mixture.covariances[:, :6, :6]
    hmm.transmat_ = np.array([[0.7, 0.3, 0], [0, 0.8, 0.2], [0.1, 0, 0.9]])
    step = stepper(regression(mixture, hmm.transmat_, np.arange(6, 12)))
    sensed = np.random.default_rng(1).normal(size=(10, 6))
    for count, row in enumerate(sensed, 1):
        belief = step(np.zeros(6), row * SCALES[WRENCH])[1]
        assert belief == pytest.approx(hmm.predict_proba(sensed[:count])[-1], abs=1e-4)


@pytest.fixture
def arc():
    """Goes down 25 mm in 2 s, swinging 3 mm aside, and feels 4 N over the last quarter."""
    share, rows = np.linspace(0, 1, 41), np.zeros((41, 18))
    rows[:, 0], rows[:, 2] = 0.003 * np.sin(np.pi * share) ** 2, 0.025 * (1 - share)
    rows[30:, 8] = 4
    return rows


def follow(rows, start, wrenches):
    step, poses = stepper(fit_primitive(rows[None])), [start]
    for wrench in wrenches:
        poses.append(poses[-1] + step(poses[-1], wrench)[0] * 0.05)
    return np.array(poses[:-1])


def test_a_primitive_rejoins_the_shown_path_from_another_start(arc):
    poses = follow(arc, arc[0, :6] + (0.002, -0.002, 0.003, 0, 0, 0), arc[:, WRENCH])
    assert poses[18:, :3] == pytest.approx(arc[18:, :3], abs=0.0004)


def test_a_primitive_yields_and_waits_when_the_force_is_not_as_shown(arc):
    poses = follow(arc, arc[0, :6], arc[:21, WRENCH] + (0, 6, 0, 0, 0, 0))
    assert poses[20, 1] == pytest.approx(6 * 0.0003, rel=0.05)
    assert poses[20, 2] == pytest.approx(arc[10, 2], abs=0.002)  # at half the pace


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    """By the manual's first command."""
    page = (ROOT / "docs" / "demonstrations.md").read_text("utf-8")
    _, what, shown, option, name = shlex.split(re.search("pegwright (learn .*)", page)[1])
    out = tmp_path_factory.mktemp("learned") / name
    with pytest.raises(SystemExit, match="0"):
        main(["learn", what, str(ROOT / shown), option, str(out)])
    return out


@pytest.mark.parametrize("method", METHODS)
def test_a_model_learned_from_the_examples_assembles(learned, method):
    episode = run_episode(f"assemble-{method}", "paper", 2, engine="mujoco", models=learned)
    assert episode.success
    assert episode.models[method]["path"] == str(learned / method)
    assert {path.name for path in (learned / method).iterdir()} == {"manifest.json", "model.onnx"}


def test_the_shipped_models_assemble_without_the_extras():
    code = f"""import sys
sys.modules.update(dict.fromkeys(["sklearn", "gmr", "hmmlearn", "dtaidistance", "onnx", "torch"]))
from pegwright.runs import run_episode
print([run_episode(f"assemble-{{method}}", "paper", 2).success for method in {METHODS}])"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout.endswith("[True, True, True]\n"), result.stderr


@pytest.mark.parametrize(("speed", "cause"), [(0.0, "timed out"), (np.inf, "invalid action")])
def test_the_peg_moves_only_as_the_model_says(bench, speed, cause):
    steps = "product = MatMul(input, none) output = Add(product, speed)"
    controller = Controller(steps, {"none": np.zeros((12, 6)), "speed": speed}, memory=0)
    manifest = ImitationManifest(method="gmr", memory=0, demonstrations=0)
    save_graph(controller.graph(), manifest, bench.folder / "m")
    world = bench.world("mujoco", held=bench.hole.raised(0.007))
    leaf = 'GmrInsert: {hole: "{hole}", model: "{model}", cause: "{cause}"}'
    tree = bench.run(world, leaf, model=str(bench.folder / "m"))
    assert tree.blackboard["cause"] == cause
    assert world.time <= 1.05
    assert world.sim.peg[0] - bench.hole.raised(0.007) == pytest.approx(np.zeros(6), abs=0.001)


@pytest.mark.parametrize("leaf", ["DmpInsert", "GmrInsert", "HmmInsert"])
def test_a_peg_that_lands_beside_the_bores_has_missed(bench, leaf):
    aside = bench.hole @ Pose.at(0.004, 0.004)
    world = bench.world("mujoco", held=aside.raised(0.007))
    tree = bench.run(world, f'{leaf}: {{hole: "{{hole}}", cause: "{{cause}}"}}', hole=aside)
    assert tree.blackboard["cause"] == "missed"
    assert world.referee.safe


def test_learning_makes_the_models_that_are_missing_and_replaces_none(command, tmp_path):
    def models():
        return {path: path.read_bytes() for path in tmp_path.glob("mine/*/*")}

    shown = Path(shutil.copy(SHOWN / "program-01.csv", tmp_path))
    line = ("learn", "all", shown, "--out", "mine")
    assert "ten demonstrations are better than 1" in command(*line).stderr
    first = models()
    shutil.rmtree("mine/hmm")  # as after a kill
    assert command(*line).returncode == 0
    shutil.copy(SHOWN / "program-02.csv", shown)
    assert "dmp exists already" in command(*line).stderr
    assert (len(first), models()) == (6, first)


def test_the_example_program_shows_an_insertion_like_the_shipped_ones(tmp_path):
    program = runpy.run_path(str(ROOT / "examples" / "make_demonstrations.py"))
    made = next(program["demonstrations"](tmp_path / "attempt.mcap"))
    shipped = read_csv(SHOWN / "program-01.csv")
    assert made.tool.position[-1] == pytest.approx(shipped.tool.position[-1], abs=0.001)
