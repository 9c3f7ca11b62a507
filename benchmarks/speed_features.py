"""What speed.py times. Imports are late, so that a feature's memory is its own."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import speed_inputs as make

Call = Callable[[], object]


@dataclass(frozen=True)
class Feature:
    """It runs in an empty folder, and finds its inputs in the one above."""

    unit: str
    sizes: tuple[float, ...]
    command: str = ""
    inputs: Callable[[float], None] = lambda _: None
    call: Callable[[float], Call] | None = None  # by default, the command's own function
    in_python: bool = True
    ready: str = ""  # what a command that never ends prints once it is up

    def words(self, size: float) -> list[str]:
        return self.command.format(size).split()

    def prepared(self, size: float) -> Call:
        return self.call(size) if self.call else partial(_call_command, self.words(size))


def _call_command(words: list[str]) -> None:
    from pegwright.cli.main import main

    try:
        main(words)
    except SystemExit as end:
        if end.code:
            raise RuntimeError(f"pegwright {' '.join(words)} exited with {end.code}") from None


def check(nodes: int) -> Call:
    from pegwright.skills import NODES
    from pegwright.trees import prepare

    return lambda: prepare(f"../robot{nodes}.xml", NODES)


def load(suffix: str, nodes: int) -> Call:
    from pegwright import trees
    from pegwright.trees.plugins import load_plugins

    classes = load_plugins(["../nodes1.py"])
    return lambda: trees.load(f"../conditions{nodes}.{suffix}", classes, values={"x": 1.0})


def tick(nodes: int) -> Call:
    tree = load("xml", nodes)()
    tree.tick()  # the first sets the nodes up
    return tree.tick


def run(seconds: float) -> Call:
    from pegwright.runs import run_episode

    return lambda: run_episode(f"../sway{seconds}.yaml", "paper", plugins=["../sway.py"])


def record(seconds: float) -> Call:
    from pegwright.runs import Experiment, Runner
    from pegwright.runs.recording import record_episode

    experiment = Experiment(f"../sway{seconds}.yaml", "paper", plugins=("../sway.py",))
    return lambda: record_episode(Runner(experiment), 0, "run.mcap")


def read(seconds: int) -> Call:
    from pegwright.runs.recording import read_recording

    return lambda: read_recording(f"../long{seconds}.mcap")


def evaluate(episodes: int) -> Call:
    from pegwright.runs import Experiment, Runner, run_episodes, summarise

    return lambda: summarise(run_episodes(Runner(Experiment("assemble")), episodes, workers=1))


def gymnasium_steps(cells: int) -> Call:
    import gymnasium

    import pegwright.training.environments  # noqa: F401  (registers them)

    batch = gymnasium.make_vec("pegwright/Align-v0", num_envs=cells)
    batch.reset(seed=0)
    return lambda: [batch.step(0 * batch.action_space.high) for _ in range(20)]


def _running(seconds: tuple[float, float], more: str = "", call=None) -> Feature:
    command = f"run ../sway{{0}}.yaml --scene paper --plugin ../sway.py {more}"
    return Feature("{} s of motion", seconds, command, make.swaying, call)


_TREE, _HUGE_TREE = ("{} nodes", (1_000, 10_000)), ("{} nodes", (10_000, 100_000))
_RECORDING = "{} s recorded", (60, 600)
_STUDIO = "--port 0 --no-browser"
_IS_UP = {"in_python": False, "ready": "The studio is at"}
_ONE = "--workers 1"

FEATURES = {
    "help": Feature("", (1,), "--help", in_python=False),
    "check-shipped": Feature("`assemble`", (1,), "check assemble"),
    "check": Feature(*_TREE, "check ../robot{}.xml", make.robot_tree, check),
    "convert": Feature(*_TREE, "convert ../robot{}.xml tree.yaml", make.robot_tree),
    "show": Feature(*_TREE, "show ../robot{}.xml --svg tree.svg", make.robot_tree),
    "nodes": Feature("{} classes", (50, 500), "nodes --plugin ../nodes{}.py", make.plugin),
    "load-xml": Feature(*_HUGE_TREE, "", make.conditions_tree, partial(load, "xml")),
    "load-yaml": Feature(*_HUGE_TREE, "", make.conditions_tree, partial(load, "yaml")),
    "tick": Feature(*_HUGE_TREE, "", make.conditions_tree, tick),
    "demo": Feature("", (1,), "demo", make.assembly, in_python=False),
    "run": _running((1.5, 15), "", run),
    "video": _running((0.5, 5), "--video clip.webm"),
    "record": _running((1.5, 15), "--record run.mcap", record),
    "replay": Feature(
        "{} s of motion", (1.5, 15), "replay ../sway{}.mcap --plugin ../sway.py", make.swaying
    ),
    "read": Feature(*_RECORDING, "", make.long_recording, read),
    "report": Feature(*_RECORDING, "report ../long{}.mcap", make.long_recording),
    "report-eval": Feature(
        "{} episodes", (1_000, 10_000), "report ../evaluation{}.json", make.evaluation
    ),
    "studio": Feature("`assemble`", (1,), f"studio {_STUDIO}", make.assembly, **_IS_UP),
    "studio-recording": Feature(
        *_RECORDING, f"studio ../long{{}}.mcap {_STUDIO}", make.long_recording, **_IS_UP
    ),
    "eval": Feature(
        "{} episodes", (1, 10), f"eval assemble --episodes {{}} {_ONE}", make.assembly, evaluate
    ),
    "tune": Feature(
        "{} generations of 4",
        (1, 10),
        f"tune ../sway1.yaml --scene paper --plugin ../sway.py --port Sway.step=0.001..0.01 {_ONE} "
        "--generations {} --population 4 --episodes 1 --held-out 1",
        lambda _: make.swaying(1),
    ),
    "locate": Feature("1 frame", (1,), "locate ../frame.png", make.assembly),
    "eval-locate": Feature("{} episodes", (5, 50), f"eval-locate --episodes {{}} {_ONE}"),
    "pictures": Feature("{} layouts", (8, 80), f"pictures --layouts {{}} --out mine {_ONE}"),
    "train": Feature(
        "{} samples",
        (1_536, 15_360),
        f"train align --samples {{}} --cells 64 --scene paper --out mine {_ONE}",
    ),
    "train-locate": Feature(
        "{} samples", (100, 1_000), f"train locate --samples {{}} --layouts 8 --out mine {_ONE}"
    ),
    "train-strategy": Feature(
        "{} samples", (400, 4_000), "train-strategy dqn --samples {} --out mine"
    ),
    "gymnasium": Feature("20 steps of {} cells", (16, 160), call=gymnasium_steps),
    "learn": Feature(
        "{} demonstrations", (10, 100), "learn all ../shown{} --out mine", make.demonstrations
    ),
}
