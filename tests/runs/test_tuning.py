"""`pegwright tune`. Most tests put a formula with a known best in the simulator's place."""

import math
import pickle
import re
import shlex
import signal
from pathlib import Path

import pytest

from pegwright.cli.main import main
from pegwright.runs import Episode, Experiment, Runner
from pegwright.runs.tuning.knobs import all_knobs, choose_knobs
from pegwright.runs.tuning.search import Trial

TREE = """\
# Mine.
include: [parts/lift.yaml]
trees:
  Main:
    Sequence:
      # The search.
      - SpiralInsert: {hole: 0.5; 0; 0, pitch: 1 mm, max_force: 9, timeout: 5}
      - SubTree: {ID: Lift}
main: Main
"""
PITCH = ("--port", "SpiralInsert.pitch")
BRIEF = ("--generations", 2, "--episodes", 1, "--held-out", 2)


def values_in(plan):
    return {knob.name: knob.start for knob in all_knobs(plan)}


def saved(path="mine-tuned.yaml"):
    return values_in(Runner(Experiment(path)).plan)


class Formula:
    """Episodes are quickest at a pitch of 2.5 mm. `runs` keeps their seeds and ports."""

    def __init__(self):
        self.runs, self.interrupt_at = [], ()
        self.fails = lambda values: False

    def episode(self, runner, seed):
        values = values_in(runner.plan)
        self.runs.append((seed, values))
        if len(self.runs) in self.interrupt_at:
            raise KeyboardInterrupt
        time = 5 + math.log(values.get("SpiralInsert.pitch", 1) / 0.0025) ** 2 + seed % 7
        time += abs(values.get("MoveBy.z", 0))
        ok = not self.fails(values)
        status, cause = ("SUCCESS", None) if ok else ("FAILURE", "missed")
        return Episode(seed, ok, status, ok, True, cause, (), time, 1.0, 7.0, 0.0, {})


@pytest.fixture
def tune(tmp_path, monkeypatch, capsys):
    """Gives the exit status and all that was printed, in a folder that holds mine.yaml."""
    monkeypatch.chdir(tmp_path)
    Path("mine.yaml").write_text(TREE)
    Path("parts").mkdir()
    Path("parts/lift.yaml").write_text("trees:\n  Lift:\n    MoveBy: {z: 40 mm}\n")

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(["tune", *map(str, arguments), "--workers", "1"])
        return ended.value.code, "".join(capsys.readouterr())

    return run


@pytest.fixture
def formula(monkeypatch):
    formula = Formula()
    monkeypatch.setattr(Runner, "run", lambda runner, seed: formula.episode(runner, seed))
    return formula


def test_the_search_finds_a_known_best_and_changes_nothing_else(tune, formula):
    before = saved("mine.yaml")
    assert tune("mine.yaml", *PITCH, "--generations", 15, "--episodes", 1)[0] == 0
    assert saved() == before | {"SpiralInsert.pitch": pytest.approx(0.0025, rel=0.1)}
    text = Path("mine-tuned.yaml").read_text()
    assert re.search(r"pitch: 2\.\d+ mm", text)
    assert "# Mine." in text
    assert "# The search." in text
    assert Path("mine.yaml").read_text() == TREE


def test_candidates_share_training_seeds_and_the_check_has_its_own(tune, formula):
    tune("mine.yaml", "--generations", 2, "--population", 4, "--episodes", 3, "--held-out", 5)
    seeds = [seed for seed, _ in formula.runs]
    assert seeds == seeds[:3] * 4 + seeds[12:15] * 4 + seeds[24:29] * 2
    assert len(set(seeds)) == 11
    assert max(seeds) < 1_000_000


def test_the_same_seed_gives_the_same_file(tune, formula):
    for name, seed in (("a.yaml", 1), ("b.yaml", 1), ("c.yaml", 2)):
        tune("mine.yaml", *BRIEF, "--seed", seed, "--out", name)
    assert saved("a.yaml") == saved("b.yaml") != saved("c.yaml")


def test_no_candidate_leaves_its_range_or_loosens_a_limit(tune, formula):
    tune("mine.yaml", "--port", "SpiralInsert", "--port", "SpiralInsert.pitch=0.9mm..1.2345mm")
    tried = [values for _, values in formula.runs]
    assert all(0.0009 <= values["SpiralInsert.pitch"] <= 0.0012345 for values in tried)
    assert {(v["SpiralInsert.max_force"], v["SpiralInsert.timeout"]) for v in tried} == {(9, 5)}
    assert saved()["SpiralInsert.pitch"] > 0.00115


def test_a_result_that_fails_on_held_out_seeds_is_not_kept(tune, formula):
    formula.fails = lambda values: len(formula.runs) > 16 and values["SpiralInsert.pitch"] != 0.001
    status, printed = tune("mine.yaml", *PITCH, *BRIEF)
    assert (status, saved()) == (0, saved("mine.yaml"))
    assert "unchanged" in printed


def test_a_tree_that_never_reaches_the_goal_is_not_tuned_to_fail(tune, monkeypatch):
    def episode(runner, seed):
        status = "SUCCESS" if values_in(runner.plan)["SpiralInsert.pitch"] == 0.001 else "FAILURE"
        return Episode(seed, False, status, False, True, "missed", (), 5, None, 7, 0, {})

    monkeypatch.setattr(Runner, "run", episode)
    _, printed = tune("mine.yaml", *PITCH, *BRIEF)
    assert saved() == saved("mine.yaml")
    assert printed.count("A false success") == 1


@pytest.mark.parametrize(("presses", "note"), [({30}, "2 of 2 held-out"), ({30, 32}, "before the")])
def test_ctrl_c_keeps_the_best_so_far(tune, formula, presses, note):
    formula.interrupt_at = presses
    assert tune("mine.yaml", *PITCH, "--episodes", 1, "--held-out", 2)[0] == 130
    assert saved()["SpiralInsert.pitch"] > 0.001  # the start
    assert note in Path("mine-tuned.yaml").read_text()


def test_sigterm_keeps_the_best_so_far_and_runs_no_check(tune, formula):
    formula.fails = lambda _: len(formula.runs) == 30 and signal.raise_signal(signal.SIGTERM)
    assert tune("mine.yaml", *PITCH, "--episodes", 1)[0] == 130
    assert (len(formula.runs), saved()["SpiralInsert.pitch"] > 0.001) == (30, True)


@pytest.mark.parametrize("out", ["parts/tuned.xml", "tuned.yaml"])
@pytest.mark.parametrize("port", ["MoveBy.z", "SpiralInsert.pitch"])
def test_the_copy_runs_from_any_folder_wherever_the_port_was_written(tune, formula, out, port):
    before = saved("mine.yaml")
    tune("mine.yaml", "--port", port, *BRIEF, "--out", out)
    assert [name for name, value in saved(out).items() if value != before[name]] == [port]


def test_a_plugins_whole_numbers_and_its_own_check_are_respected(tune, formula):
    Path("mine.py").write_text(
        "from pegwright.skills import Skill\n"
        "class Tap(Skill):\n"
        "    times: int = 8\n"
        "    @classmethod\n"
        "    def check_ports(cls, literals):\n"
        "        if literals['times'] % 2: raise ValueError('odd')\n"
        "    def run(self): yield\n"
    )
    Path("tap.xml").write_text('<root><BehaviorTree><Tap times="8"/></BehaviorTree></root>')
    assert tune("tap.xml", "--plugin", "mine.py")[0] == 0
    tried = {values["Tap.times"] for _, values in formula.runs}
    assert {8} < tried <= {4, 6, 8, 10, 12, 14, 16}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--port", "SpiralInsert.pich"), "Did you mean 'SpiralInsert.pitch'"),
        (("--port", "SpiralInsert.hole"), "no such number"),
        (("--port", "SpiralInsert.pitch=1N..2N"), "is a force, not a length"),
        (("--port", "SpiralInsert.pitch=1mm..9mm"), "out of range"),
        (("--port", "SpiralInsert.pitch=2mm..1mm"), "below the second"),
        (("--port", "SpiralInsert.pitch=2mm"), "LOW..HIGH"),
        (("--port", "MoveBy.z=1e-320..1mm"), "too extreme"),
        (("--port", "MoveBy.x"), "lift.yaml:3: MoveBy.x has no range"),
        (("--out", "mine.yaml"), "exists"),
        (("--out", "tuned.txt"), "ends in .xml"),
        (("--out", "nowhere/tuned.yaml"), "no folder"),
        (("--force-weight", "nan"), "--force-weight"),
        (("--seed", 1_000_000), "999999"),
    ],
)
def test_bad_input_is_refused_before_any_episode(tune, formula, arguments, message):
    status, printed = tune("mine.yaml", *arguments)
    assert (status, formula.runs) == (2, [])
    assert message in printed


def test_the_list_gives_ranges_in_units(tune, formula):
    assert re.search(r"pitch +0.3 mm .. 4 mm +1 mm +mine.yaml:7", tune("mine.yaml", "--list")[1])
    assert not Path("mine-tuned.yaml").exists()


def test_a_tree_with_no_numbers_of_its_own_is_tuned_in_its_includes():
    knobs = choose_knobs(Runner(Experiment("assemble")).plan, ())
    assert "Align.hover" in [knob.name for knob in knobs]


def test_a_worker_runs_the_episode_that_the_saved_tree_gives(tune):
    small = ("--generations", 1, "--population", 4, "--episodes", 1, "--held-out", 1)
    speed = "ImpedanceInsert.touch_speed"
    options = ("--scene", "paper", "--engine", "mujoco", "--port", f"{speed}=40mm/s..50mm/s")
    tune("assemble-impedance", *options, *small, "--force-weight", 0, "--out", "quick.yaml")
    found = saved("quick.yaml")[speed]
    assert 0.04 <= found <= 0.05
    trial = Trial(Experiment("assemble-impedance", "paper", "mujoco"), [speed])
    in_worker = pickle.loads(pickle.dumps(trial))
    as_saved = Runner(Experiment("quick.yaml", "paper", "mujoco")).run(3)
    assert in_worker(((repr(found),), 3)) == as_saved != in_worker(((), 3))


def test_the_commands_in_the_docs_run(tune, formula):
    page = (Path(__file__).parents[2] / "docs" / "compliant-control.md").read_text("utf-8")
    Path("near.yaml").write_text(re.search(r"```yaml\n(# near.*?)```", page, re.DOTALL)[1])
    commands = re.findall(r"^pegwright tune (.*)", page, re.MULTILINE)
    assert len(commands) >= 4
    for command in commands:
        assert tune(*shlex.split(command), *BRIEF, "--force")[0] == 0
