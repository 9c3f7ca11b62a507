import math
import pickle
from dataclasses import asdict

import numpy as np
import pytest
import torch

from pegwright.cell.pose import Pose
from pegwright.cli import train
from pegwright.errors import InputError
from pegwright.sim.scene_file import load_scene
from pegwright.sim.simulation import Simulation
from pegwright.skills.interface import PolicyManifest
from pegwright.training.episodes import Episodes
from pegwright.training.networks import Squash
from pegwright.training.recipes import equations
from pegwright.training.recipes.estimates import EstimateBank, tracker_errors
from pegwright.training.recipes.lesson import settings_of
from pegwright.training.recipes.recipe_file import load_recipe, shipped_recipes
from pegwright.training.task_checks import check_task
from pegwright.training.tasks import TASKS

# Turning by this puts a quaternion 0.1 from the identity: |Δq| = 2 sin(angle / 4).
TURN = 4 * math.asin(0.05)
PAPER = load_recipe("paper")


def at(*position, **angles):
    return Pose.at(*position, **angles)[None]


def episodes_of(lesson, cells=4):
    sim = Simulation(load_scene("paper"), np.random.default_rng(0), "mujoco", cells)
    return Episodes(lesson.task()(sim, cells))


def changed(tmp_path, text):
    (tmp_path / "mine.yaml").write_text(text, encoding="utf-8")
    return load_recipe(tmp_path / "mine.yaml")


def test_reaching_pays_by_equations_10_and_11():
    # D = √(0.1² + 0.2² + 0.2²) = 0.3, and tanh 0.3 = 0.291313.
    assert equations.reach_reward(at(0.2, 0, 0.2, yaw=TURN), at()) == pytest.approx(0.708687, 1e-5)


def test_picking_pays_for_the_lift_only_off_the_table_by_equations_12_to_15():
    # 0.6 × 0.1 + 0.4 × 0.1 = 0.1, and tanh 0.1 = 0.099668. The height alone counts, not x.
    peg, goal = at(0.3, 0, 0.02, roll=TURN), at(0, 0, 0.12)
    for lifted, expected in ((True, 1 + 9.00332), (False, 1)):
        reward = equations.pick_reward(at(), at(), peg, goal, np.array([lifted]))
        assert reward == pytest.approx(expected, 1e-5)


def test_aligning_pays_by_equations_16_to_18():
    # 0.1 + √(0.06² + 0.08²) = 0.2, and tanh 0.2 = 0.197375.
    reward = equations.align_reward(at(0.06, 0.08, 0.3, pitch=TURN), at())
    assert reward == pytest.approx(8.02625, 1e-5)


@pytest.mark.parametrize(
    ("peg", "expected"),
    [
        (at(0.009, 0, 0.1, yaw=0.039), 0.900332),
        (at(), 1),
        (at(0.008, 0.008, 0.1), 0),
        (at(0, 0, 0.1, yaw=0.041), 0),
    ],
)
def test_inserting_pays_only_while_aligned_by_equations_19_and_20(peg, expected):
    assert equations.insert_reward(peg, at()) == pytest.approx(expected, 1e-5)


@pytest.mark.parametrize("name", PAPER)
def test_the_papers_policies_have_its_sizes_and_table_2(name):
    kind = PAPER[name].task()
    assert PolicyManifest(interface=kind.interface).shapes() == ([1, 33], [8])
    budget = kind.budget
    assert (kind.periods, budget.cells * budget.horizon) == (120, 16_384)
    assert (budget.learning_rate, budget.schedule) == (5e-4, "fixed")
    assert (budget.clip, budget.discount, budget.trace) == (0.2, 0.98, 0.96)


def test_the_scene_paper_has_table_1():
    scene = load_scene("paper")
    assert (scene.placement.spread, scene.placement.yaw) == (0.18, 0.22)
    assert (scene.randomise.gravity, scene.randomise.gain_share) == (0.02, 0.1)
    assert (scene.part.mass_kg, scene.randomise.mass_share) == (0.25, 0.2)


def test_an_action_is_added_to_the_tools_quaternion_and_moves_in_the_base_frame():
    task = episodes_of(PAPER["align"]).task
    cells, interface = task.sim.cells, task.interface
    interface = interface.model_copy(update={"largest_step": (0.01,) * 3 + (0.2,) * 3})
    cells.now.tool[:, 3:] = 0
    cells.now.tool[3, 5] = math.pi / 2
    actions = np.zeros((4, 8))
    actions[0, 3] = actions[1, 4] = actions[2, 5] = actions[3, 0] = actions[3, 7] = 1
    actions[3, 6] = -1
    interface.command(cells, actions)
    expected = np.zeros((4, 6))
    expected[0, 3] = expected[1, 4] = expected[2, 5] = 2 * math.atan(0.1)
    expected[3, [0, 5]] = 0.01, 2 * math.atan2(0.5**0.5, 0.5**0.5 - 0.1) - math.pi / 2
    assert cells.command.motion == pytest.approx(expected)
    assert cells.command.hand_width.tolist() == [0, 0, 0, 0.08]


def test_the_observation_is_believed_and_not_the_truth():
    episodes = episodes_of(PAPER["pick"], 32)
    off = episodes.observation[:, 0, :2] - episodes.task.sim.peg.position[:, :2]
    assert off.std() == pytest.approx(0.0005 / 2, rel=0.3)  # four readings of the tracker


def test_the_graph_scales_a_difference_about_its_centre(tmp_path):
    text = """policies:
      align:
        interface: {observes: [tool_pose, goal_position]}
        scales: {goal_position - tool_pose: [[1, 2, 4]], force - tool_pose: [[1, 1, 1]]}
        centres: {goal_position - tool_pose: [0, 0, 1]}"""
    seen = Squash(changed(tmp_path, text)["align"].task())(torch.arange(10.0)[None, None] / 7)
    assert seen.shape == (1, 13)
    assert seen[0, 10:].tolist() == pytest.approx([math.tanh(1), math.tanh(0.5), 0], abs=1e-6)


@pytest.mark.parametrize(
    ("name", "score"), [("pick", 0.6), ("align", 7.5), ("insert", 0.973), ("single-sparse", 0)]
)
def test_standing_still_earns_the_same_in_every_period_and_never_succeeds(name, score):
    episodes = episodes_of(PAPER[name], 16)
    still = np.zeros((16, 8), np.float32)
    still[:, 7] = 1 if PAPER[name].paper.starts == "standing" else -1
    outcomes = [episodes.step(still) for _ in range(6)]
    assert not any(outcome.ended.any() for outcome in outcomes)
    assert np.abs(outcomes[-1].reward).max() < 0.01
    assert outcomes[-1].score.mean() == pytest.approx(score, rel=0.15)


@pytest.mark.parametrize(("pays", "last_reward"), [(2, 1), (0, -1)])
def test_seating_the_peg_pays_unless_the_recipe_keeps_to_the_letter(tmp_path, pays, last_reward):
    text = f"extends: paper\nevery_policy: {{paper: {{poses: exact, success_pays: {pays}}}}}"
    episodes = episodes_of(changed(tmp_path, text)["insert"])
    task = episodes.task
    for _ in range(60):
        error = task.aim.goal - task.sim.peg
        actions = np.zeros((4, 8), np.float32)
        actions[:, [0, 1, 3, 4, 5]] = error[:, [0, 1, 3, 4, 5]] * (400, 400, 60, 60, 60)
        actions[:, 2], actions[:, 7] = -0.7, -1
        if (outcome := episodes.step(actions.clip(-1, 1))).succeeded.any():
            break
    assert outcome.reward[outcome.succeeded][0] == pytest.approx(last_reward, abs=0.01)


def test_the_default_recipe_is_the_shipped_tasks():
    for name, lesson in load_recipe("default").items():
        assert issubclass(lesson.task(), TASKS[name])
        assert settings_of(lesson.task()) == settings_of(TASKS[name])


@pytest.mark.parametrize("recipe", shipped_recipes())
def test_every_shipped_recipe_makes_tasks_that_a_cluster_can_be_sent(recipe):
    for lesson in load_recipe(recipe).values():
        kind = pickle.loads(pickle.dumps(lesson)).task()
        check_task(kind)
        assert asdict(kind.budget) == dict(lesson.budget)


@pytest.mark.parametrize(
    ("recipe", "size"),
    [
        ("table4-1", 24),
        ("table4-2", 10),
        ("table4-3", 13),
        ("table4-4", 10),
        ("table4-5", 10),
        ("table4-6", 10),
        ("compact", 13),
    ],
)
def test_a_row_of_table_4_observes_as_many_numbers_as_table_3_gives_it(recipe, size):
    interface = load_recipe(recipe)["insert" if recipe == "compact" else "align-insert"].interface
    computed = 7 * ("joints" in interface.observes)  # the tool's pose
    assert PolicyManifest(interface=interface).shapes()[0][1] - computed == size


def test_a_policy_that_is_not_told_the_yaw_or_the_peg_sees_neither():
    episodes = episodes_of(load_recipe("table4-3")["align-insert"])
    before = episodes.last_observation()
    episodes.task.aim.goal.vector[:, 5] += 0.1
    episodes.task.sim.cells.now.peg[:] += 0.1
    assert (episodes.last_observation() == before).all()


def test_a_hole_takes_the_estimators_error_for_the_nearest_rendered_one():
    scene = load_scene("paper")
    bank = EstimateBank.of(scene, 3)
    assert 0 < np.abs(bank.errors[:, :2]).max() < 0.001
    assert (bank.errors_at(Pose.at(*(bank.places[::-1] + 0.001).T)) == bank.errors[::-1]).all()
    blind = tracker_errors(load_scene("blind"), "hole", 500, np.random.default_rng(0))
    assert np.hypot(*blind[:, :2].T).mean() == pytest.approx(0.0025, rel=0.1)


def test_a_later_file_overrides_even_a_policys_own_setting(tmp_path):
    mine = changed(tmp_path, "extends: paper\nevery_policy: {first_hand_action: 1}")
    assert {lesson.first_hand_action for lesson in mine.values()} == {1}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("every_policy: {budget: {learning_rat: 1}}", "Did you mean 'learning_rate'"),
        ("every_policy: {budget: {discount: 2}}", "less than or equal to 1"),
        ("every_policy: {budget: {learning_rate: 1.0e+30}}", "less than or equal to 0.1"),
        ("every_policy: {interface: {stiffness: [-5, 0]}}", "greater than 0"),
        ("policies: {pick: {first_hand_action: 1.0e+300}}", "less than or equal to 100"),
        ("every_policy: {interface: {observes: [truth]}}", "'truth' cannot be observed"),
        ("every_policy: {interface: {turns_about: peg}}", "turns about the tool"),
        ("every_policy: {scales: {force: [[1, 2]]}}", "each of 3 positive"),
        ("every_policy: {centres: {force - mood: [1]}}", "not one of"),
        ("policies: {pick: {paper: {starts: aligned}}}", "later state"),
        ("policies: {pick: {paper: {reward: {pik: 1}}}}", "Did you mean 'pick'"),
        ("policies: {../up: {}}", "cannot be called"),
        ("policies: {new: {}}", "lacks 'starts'"),
        ("policies: [pick]", "dictionary"),
        ("polices: {}", "Did you mean 'policies'"),
    ],
)
def test_a_mistake_in_a_recipe_is_reported_with_its_line(tmp_path, line, message):
    with pytest.raises(InputError, match=message) as error:
        changed(tmp_path, f"extends: paper\n\n{line}\n")
    assert "mine.yaml:3: " in str(error.value)


def test_a_recipe_that_cannot_be_trained_is_refused_before_anything_is_written(tmp_path):
    with pytest.raises(InputError, match="extends itself"):
        changed(tmp_path, "extends: mine.yaml")
    with pytest.raises(InputError, match="There is no recipe 'papr'"):
        train.command("pick", tmp_path / "out", recipe="papr")
    with pytest.raises(InputError, match="Choose one of align, insert, policies"):
        train.command("pick", tmp_path / "out", recipe="compact")
    changed(tmp_path, "extends: paper\nevery_policy: {budget: {horizon: 2}}")
    with pytest.raises(InputError, match="cannot fill 32 minibatches"):
        train.command("pick", tmp_path / "out", cells=2, recipe=str(tmp_path / "mine.yaml"))
    assert not (tmp_path / "out").exists()
