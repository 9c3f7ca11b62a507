"""Real episodes with the shipped tree and models."""

import pytest

from pegwright.runs import Experiment, Runner, run_episode, run_episodes, summarise
from pegwright.runs.evaluation import wilson_interval
from pegwright.sim.scene_file import shipped_scenes
from pegwright.skills import Failed, Skill

FIRST_SEED = 2_000_000  # neither trained on nor published


@pytest.mark.parametrize("scene", sorted({*shipped_scenes()} - {"kit"}))
def test_every_scene_keeps_its_rate(scene):
    runner = Runner(Experiment("assemble", scene))
    result = summarise(run_episodes(runner, 12, FIRST_SEED, workers=1))
    assert result.success_rate >= 11 / 12, result.failures
    assert result.false_successes == 0
    assert result.peak_force_n < 12
    assert result.cycle_time_s < (15 if scene == "disturbed" else 6)


@pytest.mark.parametrize(("scene", "engine"), [("camera", "bullet"), ("blind", "mujoco")])
def test_the_tree_without_recovery_assembles(scene, engine):
    runner = Runner(Experiment("assemble-once", scene, engine))
    assert summarise(run_episodes(runner, 6, FIRST_SEED, workers=1)).success_rate == 1


def test_a_seed_gives_the_same_episode_with_any_number_of_workers():
    runner = Runner(Experiment("assemble", "camera"))
    assert list(run_episodes(runner, 4, 7, workers=1)) == list(
        run_episodes(runner, 4, 7, workers=2)
    )


def test_a_hole_that_slid_is_found_by_looking_again(bench):
    scene = bench.write("slides.yaml", "extends: disturbed\ndisturbances: [hole_slides]")
    episode = run_episode("assemble", scene, 1)
    assert episode.success
    assert [(setback.node, setback.cause) for setback in episode.setbacks] == [("Insert", "missed")]


def test_what_cannot_be_recovered_ends_in_failure_with_the_arm_at_rest(bench):
    scene = bench.write(
        "large.yaml", "extends: paper\ntime_limit_s: 40\npart: {clearance_mm: -0.3}"
    )
    speeds = []
    episode = run_episode(
        "assemble", scene, watchers=[lambda _, w: speeds.append(w.cell.tool_speed)]
    )
    assert (episode.status, episode.cause, episode.safe) == ("FAILURE", "missed", True)
    assert [s.node for s in episode.setbacks] == ["Insert", "Insert", "TiltInsert", "Insert"]
    assert speeds[-1] < 0.06


def test_a_tree_that_claims_success_without_the_peg_is_a_false_success(bench):
    episode = run_episode(bench.write("idle.yaml", "trees: {Idle: Home}"), "paper")
    assert (episode.false_success, episode.success, episode.cause) == (
        True,
        False,
        "goal not reached",
    )


def test_a_skill_that_fails_with_no_cause_is_no_success(bench):
    class Mute(Skill):
        def run(self):
            raise Failed(None)

    episode = run_episode(bench.write("mute.yaml", "trees: {M: Mute}"), "paper", nodes=[Mute])
    assert (episode.status, episode.success) == ("FAILURE", False)


def test_an_endless_tree_is_stopped_at_the_time_limit(bench):
    tree = bench.write("endless.yaml", "trees: {Endless: {Sleep: {msec: 99000}}}")
    episode = run_episode(tree, bench.write("short.yaml", "extends: paper\ntime_limit_s: 1"))
    assert (episode.status, episode.cause, episode.cycle_time_s) == (
        "RUNNING",
        "over the time limit",
        1,
    )


def test_wilsons_interval_matches_a_textbook_case():
    # Newcombe (1998), 81 of 263.
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_the_compact_models_assemble():
    runner = Runner(Experiment("assemble-compact", "paper", "mujoco"))
    result = summarise(run_episodes(runner, 4, FIRST_SEED, workers=1))
    assert result.success_rate == 1
    assert {"align-compact", "insert-compact"} <= set(result.models)
