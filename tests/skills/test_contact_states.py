"""The recognisers are judged on situations whose state is plain from how they are made."""

import json
import re
import shutil
from pathlib import Path

import pytest

from pegwright.cell.pose import Pose
from pegwright.errors import InputError
from pegwright.models import load_model
from pegwright.perception.contact.recognisers import SHIPPED, ContactManifest
from pegwright.runs import run_episode
from pegwright.trees import Status, TreeError

MODELS = ["whitney", *sorted(folder.name for folder in SHIPPED.iterdir())]
ASK = 'RecogniseContact: {hole: "{hole}", state: "{contact}", model: "{model}"}'


def answers(bench, world):
    return {m: bench.run(world, ASK, model=m).blackboard["contact"] for m in MODELS}


def pressed(bench, peg, seconds, **motion):
    world = bench.world(held=Pose(bench.hole.vector + peg.vector))
    world.cell.limit_force(6)
    bench.wait(world, seconds, lambda: world.cell.move_by(**motion))
    return world


@pytest.mark.parametrize(
    ("peg", "step", "state"),
    [
        (Pose.at(z=0.004), 0.0, "free"),
        (Pose.at(x=0.003, z=0.0005), -0.001, "surface"),
        (Pose.at(z=-0.019), -0.001, "seated"),
    ],
)
def test_every_recogniser_knows_the_plain_cases(bench, peg, step, state):
    world = pressed(bench, peg, 0.4, z=step)
    assert answers(bench, world) == dict.fromkeys(MODELS, state)
    others = "one-point;two-point;jammed"
    condition = 'InContactState: {hole: "{hole}", states: "%s"}'
    assert bench.run(world, condition % f"{others};{state}").root.status is Status.SUCCESS
    assert bench.run(world, condition % others).root.status is Status.FAILURE


def test_a_peg_held_at_the_seats_height_far_from_the_hole_is_free(bench):
    world = bench.world("mujoco", held=Pose.at(0.45, -0.1, 0.005))
    assert set(answers(bench, world).values()) == {"free"}


def test_an_empty_hand_has_no_contact_state(bench):
    tree = bench.run(bench.world("mujoco"), ASK, model="whitney", contact="untouched")
    assert (tree.root.status, tree.blackboard["contact"]) == (Status.FAILURE, "untouched")


def test_a_misspelt_state_is_refused_at_load(bench):
    with pytest.raises(TreeError, match="jamed"):
        bench.tree(bench.world("mujoco"), 'InContactState: {hole: "{hole}", states: jamed}')


def test_a_model_for_other_features_is_refused(tmp_path):
    folder = shutil.copytree(SHIPPED / "contact-gmm", tmp_path / "mine")
    (folder / "manifest.json").write_text(json.dumps({"features": 99}))
    with pytest.raises(InputError, match="train-contact"):
        load_model(folder, ContactManifest)


def test_the_shipped_recognisers_are_small():
    assert sum(file.stat().st_size for file in SHIPPED.glob("*/*")) < 1_600_000


def test_the_tree_finds_bores_that_are_not_where_they_seem():
    episode = run_episode("assemble-contact-state", "blind", 1_000_001)
    assert episode.success
    assert not episode.setbacks


@pytest.mark.parametrize(("ports", "found"), [("", True), (", widest_gap: 12 mm", False)])
def test_a_search_that_starts_aside_goes_back_for_the_bores(bench, ports, found):
    world = bench.world("mujoco", held=Pose(bench.hole.vector + Pose.at(x=0.002, z=0.0001).vector))
    bench.run(world, 'SearchSurface: {hole: "{hole}", timeout: 1.5 s' + ports + "}")
    assert (world.sim.peg.vector[0, 2] < bench.hole.vector[2] - 0.001) == found


def test_a_descent_lands_more_gently_than_it_travels(bench):
    def blow(ports):
        above = Pose(bench.hole.vector + Pose.at(x=0.003, z=0.007).vector)
        world = bench.world("mujoco", held=above)
        leaf = 'Descend: {hole: "{hole}", timeout: 0.8 s' + ports + "}"
        bench.run(world, leaf, hole=above.raised(-0.007))
        return world.referee.peak_force

    assert 3 < blow("") < 0.8 * blow(", landing: 0.04")


def test_the_tree_in_the_docs_stops_on_the_surface(bench):
    page = (Path(__file__).parents[2] / "docs" / "contact-states.md").read_text("utf-8")
    root = re.findall(r"(?s)```yaml\n(.*?)```", page)[0].replace("\n", "\n    ")
    world = bench.world(held=Pose(bench.hole.vector + Pose.at(x=0.003, z=0.002).vector))
    tree = bench.run(world, root, hole=Pose(bench.hole.vector + Pose.at(x=0.003).vector))
    assert tree.root.status is Status.SUCCESS
    assert world.sim.peg.vector[0, 2] == pytest.approx(0.025, abs=0.0003)
