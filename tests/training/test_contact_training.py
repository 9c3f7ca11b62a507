import json
import shlex

import numpy as np
import onnxruntime
import pytest
from sklearn.tree import DecisionTreeClassifier

from pegwright.models import ModelShelf
from pegwright.perception.contact.features import SIZE
from pegwright.perception.contact.recognisers import SHIPPED, ContactManifest
from pegwright.perception.contact.states import STATES
from pegwright.sim.scene_file import load_scene
from pegwright.training.contact import data_set, graphs, methods
from pegwright.training.contact.gathering import Readings
from pegwright.training.contact.labels import label, loads
from pegwright.training.contact.networks import fit_networks

TOP = 0.025
UP, EAST, WEST = (0, 0, 1), (1, 0, 0), (-1, 0, 0)


@pytest.mark.parametrize(
    ("depth", "touches", "net", "speed", "state"),
    [
        (-0.002, [], 0, -0.02, "free"),
        (0.01, [(0.01, EAST, 0.5)], 0.5, -0.02, "free"),
        (0.0, [(0.0, UP, 5)], 5, 0, "surface"),
        (0.0003, [(0.0003, (0.707, 0, 0.707), 5)], 5, -0.01, "surface"),
        (0.01, [(0.001, EAST, 3), (0.01, EAST, 3)], 6, 0, "one-point"),
        (0.01, [(0.001, EAST, 9), (0.01, WEST, 8)], 4, -0.02, "two-point"),
        (0.01, [(0.001, EAST, 9), (0.01, WEST, 8)], 4, -0.001, "jammed"),
        (0.01, [(0.001, EAST, 9), (0.01, WEST, 8)], 1, 0, "two-point"),
        (0.02, [(0.0, UP, 5)], 5, 0, "seated"),
    ],
)
def test_labels_follow_from_the_contacts_and_the_motion(depth, touches, net, speed, state):
    rows = np.reshape([(0, 0, TOP - at, *way, size) for at, way, size in touches], (-1, 7))
    sums = loads(rows, load_scene("paper").part, TOP, TOP - depth)
    assert STATES[label(np.array([[*sums, net, speed, depth > 0.019]]))[0]] == state


def test_the_exported_filter_agrees_with_hmmlearn_given_only_the_past():
    rng = np.random.default_rng(0)
    labels = np.tile(np.arange(6).repeat(20), 5)
    shown = (rng.normal(size=(600, SIZE)) + 0.3 * labels[:, None]).astype(np.float32)
    examples = methods.Examples(shown, labels, np.zeros((600, 6)), [120] * 5)
    chain, gaussians = methods.fit_hmm(examples, 0)
    graph = graphs.of_filter(gaussians, chain.startprob_, chain.transmat_)
    session, belief = onnxruntime.InferenceSession(graph.SerializeToString()), np.zeros(36)
    for end in range(1, 25):
        feed = np.append(shown[end - 1], belief).astype(np.float32)[None]
        belief = session.run(None, {"input": feed})[0][0, 6:]
        assert belief == pytest.approx(chain.predict_proba(examples.core[:end])[-1], abs=0.002)


def test_the_ensemble_is_the_mean_of_trees_and_networks_that_have_each_learned():
    rng = np.random.default_rng(0)
    labels = rng.integers(6, size=1100)
    shown = (rng.normal(size=(1100, SIZE)) + 10 * np.eye(6, SIZE)[labels]).astype(np.float32)
    trees = DecisionTreeClassifier(random_state=0).fit(shown[:1000], labels[:1000])
    networks = fit_networks(shown[:1000], labels[:1000], np.zeros((1000, 6)), count=2, seed=0)
    alone, both = (
        onnxruntime.InferenceSession(graph.SerializeToString()).run(None, {"input": shown[1000:]})
        for graph in (networks, graphs.of_mean(graphs.of_classifier(trees), networks))
    )
    assert np.mean(alone[0].argmax(1) == labels[1000:]) > 0.95
    assert both[0] == pytest.approx((alone[0] + trees.predict_proba(shown[1000:])) / 2, abs=1e-5)


def test_an_episode_is_simulated_again_only_if_its_file_is_broken(tmp_path, monkeypatch):
    asked, readings = [], Readings(np.ones(2), np.ones(2))
    monkeypatch.setattr(data_set, "gather", lambda _, seed: asked.append(seed) or readings)
    data = data_set.DataSet(load_scene("paper"), tmp_path)
    list(data.episodes([1, 2], 1))
    cut = next(tmp_path.rglob("2.npz"))
    cut.write_bytes(cut.read_bytes()[:100])
    list(data.episodes([1, 2], 1))
    assert asked == [1, 2, 2]


def test_training_goes_on_after_ctrl_c_and_writes_models_that_load(command, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    line = shlex.split(
        "train-contact --out . --seed 2 --probes 1 --insertions 1 --tests 1 --workers 1"
    )
    with monkeypatch.context() as patch:
        patch.setitem(methods.METHODS, "contact-network", interrupt)
        assert command(*line).returncode == 130
    assert {path.name for path in tmp_path.iterdir()} == {"contact-gmm", "contact-svm", "training"}

    monkeypatch.setitem(methods.METHODS, "contact-svm", interrupt)  # it is not fitted again
    scores = json.loads(command(*line, "--json").stdout)["recognisers"]
    assert list(scores) == ["whitney", *methods.METHODS]
    assert scores["contact-forest"]["balanced_accuracy"] > 2 / len(STATES)  # twice a guess's
    assert scores["contact-ensemble"]["balanced_accuracy"] > 2 / len(STATES)
    for name in methods.METHODS:
        assert ModelShelf(tmp_path).load(name, ContactManifest, SHIPPED).folder == tmp_path / name
    assert "exists already" in command(*line, "--probes", 2).stderr
