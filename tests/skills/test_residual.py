"""The residual leaf, and the trees of the shipped TD3, SAC and DQN models."""

import json
import subprocess
import sys
from itertools import product

import numpy as np
import pytest

from pegwright.cell.pose import Pose
from pegwright.runs import run_episode
from pegwright.skills import policy
from pegwright.skills.learners.residual import SHIPPED, ResidualManifest
from pegwright.skills.observations import Aim
from pegwright.trees import NodeError, Status

NAMES = ["residual", "residual-demos", "sac", "dqn"]


def manifest_of(name):
    folder = SHIPPED if name.startswith("residual") else policy.SHIPPED
    return json.loads((folder / name / "manifest.json").read_text())


def test_the_motion_is_the_controllers_plus_the_networks(bench):
    cells = bench.world("mujoco", held=bench.hole.raised(0.01)).cell.batch
    seat = Pose(cells.now.peg + (0.001, 0, -0.03, 0, 0, 0))
    interface = ResidualManifest(**manifest_of("residual")).interface.towards(Aim(seat, [0]))
    # A spring of 1200 N/m pulls 1.2 N over 1 mm, which stretches an arm of 2000 N/m by 0.6 mm.
    interface.command(cells, np.array([[0, 0, 0, 0, 0, 0, -1.0]]))
    assert cells.command.motion[0, :2] == pytest.approx([0.0006, 0], abs=2e-5)
    interface.command(cells, np.array([[-1, 1, 0, 0, 0, 0, -1.0]]))  # 2 mm each
    assert cells.command.motion[0, :2] == pytest.approx([-0.0014, 0.002], abs=2e-5)


def test_the_residual_finds_misplaced_bores_more_often_than_the_bare_controller(bench):
    def successes(leaf, ports):
        count = 0
        for x, y in product([-0.001, 0.001], repeat=2):
            believed = bench.hole @ Pose.at(x, y)
            world = bench.world("mujoco", held=believed.raised(0.007), hole_friction=0.3)
            root = f'{leaf}: {{hole: "{{hole}}", timeout: 3.5, {ports}}}'
            count += bench.run(world, root, hole=believed).root.status is Status.SUCCESS
        return count

    assert successes("ResidualInsert", "") >= successes("ImpedanceInsert", "dither: 0") + 2


@pytest.mark.parametrize(
    ("leaf", "folder"),
    [("Insert", SHIPPED / "residual"), ("ResidualInsert", policy.SHIPPED / "sac")],
)
def test_a_model_is_refused_by_the_leaf_of_the_other_kind(bench, leaf, folder):
    with pytest.raises(NodeError, match=r"interface\.controller"):
        bench.run(bench.world("mujoco"), f'{leaf}: {{hole: "{{hole}}", model: "{folder}"}}')


@pytest.mark.parametrize("name", NAMES)
def test_each_tree_assembles_with_its_own_model(name):
    episode = run_episode(f"assemble-{name}", "paper", seed=1, engine="mujoco")
    assert episode.success
    assert set(episode.models) == {"pick", "align", name}


def test_all_four_learned_from_the_same_number_of_samples():
    assert {manifest_of(name)["samples"] for name in NAMES} == {60_000}


def test_the_residual_runs_without_the_training_libraries():
    program = (
        "import sys; sys.modules.update(torch=None, stable_baselines3=None, gymnasium=None)\n"
        "from pegwright.runs import run_episode\n"
        "assert run_episode('assemble-residual', 'paper', seed=1).success"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
