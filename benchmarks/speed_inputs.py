"""Writes the inputs of speed.py into the current folder. Each is named for its size."""

import dataclasses
from contextlib import closing
from functools import cache
from pathlib import Path

from tables import ROOT

# The hand keeps moving, so no two frames or messages are alike.
SWAY = """
import math

from pegwright.skills import Skill, Steps


class Sway(Skill):
    periods: int
    step: float = 0.005

    def run(self) -> Steps:
        for period in range(self.periods):
            self.cell.move_by(y=self.step * math.cos(period / 10))
            yield
"""
STEP = """<Sequence>
<Script code="step := {1}"/>
<LocateHole pose="{{hole{0}}}"/>
<RetryUntilSuccessful num_attempts="3"><Fallback>
<PegLifted/><Pick peg="{{hole{0}}}" height="60 mm"/>
</Fallback></RetryUntilSuccessful>
<Align hole="{{hole{0}}}"/>
<Insert hole="{{hole{0}}}" max_force="7 N" _skipIf="step == {1}"/>
<Release/>
</Sequence>
"""
NODE = '''
class Node{0}(Condition):
    """Succeeds above its limit."""

    value: float
    limit: float = {0}

    def update(self):
        return Status.SUCCESS if self.value > self.limit else Status.FAILURE
'''


def xml(body: str) -> str:
    tree = f'<BehaviorTree ID="Main"><Sequence>{body}</Sequence></BehaviorTree>'
    return f'<root BTCPP_format="4" main_tree_to_execute="Main">{tree}</root>'


def conditions_xml(nodes: int, leaf: str) -> str:
    """A sequence of sequences of nine leaves, all of which run on every tick."""
    return xml(f"<Sequence>{leaf * 9}</Sequence>\n" * (nodes // 10))


def robot_tree(nodes: int) -> None:
    """Every ten nodes have a key of their own. Scripts are cached, so both sizes have the same."""
    steps = (STEP.format(step, step % 50) for step in range(nodes // 10))
    Path(f"robot{nodes}.xml").write_text(xml("".join(steps)))


@cache
def conditions_tree(nodes: int) -> None:
    from pegwright.trees.converting import convert

    plugin(1)
    path = Path(f"conditions{nodes}.xml")
    path.write_text(conditions_xml(nodes, '<Node0 value="{x}"/>'))
    path.with_suffix(".yaml").write_text(convert(path, "yaml"))


def plugin(classes: int) -> None:
    source = "".join(map(NODE.format, range(classes)))
    Path(f"nodes{classes}.py").write_text(f"from pegwright.trees import Condition, Status{source}")


@cache
def swaying(seconds: float) -> None:
    """A tree, and its recording. Making that also has numba compile the controller."""
    from pegwright.runs import Experiment, Runner
    from pegwright.runs.recording import record_episode

    Path("sway.py").write_text(SWAY)
    tree = Path(f"sway{seconds}.yaml")
    tree.write_text(f"trees: {{Main: {{Sway: {{periods: {20 * seconds:.0f}, timeout: 1 min}}}}}}")
    runner = Runner(Experiment(tree, "paper", plugins=("sway.py",)))
    record_episode(runner, 0, tree.with_suffix(".mcap"))


@cache
def assembly(_: int = 1) -> None:
    """One episode on `camera`: its recording, its evaluation, and its first frame."""
    import cv2

    from pegwright.runs import Experiment, Runner
    from pegwright.runs.recording import record_episode
    from pegwright.runs.results import Results

    def photograph(tree, world) -> None:
        if not tree.count:
            frame = world.cell.feed.picture(world.scene.camera.frame)
            cv2.imwrite("frame.png", cv2.cvtColor(frame, cv2.COLOR_RGB2BGR))

    runner = Runner(Experiment("assemble"))
    episode = record_episode(runner, 0, Path("assembly.mcap"), [photograph])
    Path("evaluation1.json").write_text(Results.of(runner, [episode]).model_dump_json())


@cache
def long_recording(seconds: int) -> None:
    """The assembly over and over."""
    from pegwright.runs.recording import read_recording
    from pegwright.runs.recording.mcap_file import RecordingWriter
    from pegwright.runs.recording.messages import Verdict

    assembly()
    run = read_recording("assembly.mcap")
    lap_time = run.duration + 0.05
    laps = round(seconds / lap_time)
    with closing(RecordingWriter(Path(f"long{seconds}.mcap"))) as writer:
        writer.write(run.header)
        for lap in range(laps):
            for message in run.messages:
                if lap == laps - 1 or not isinstance(message, Verdict):
                    later = round(message.t + lap * lap_time, 2)
                    writer.write(message.model_copy(update={"t": later}))


def evaluation(episodes: int) -> None:
    """Copies of the assembly. Every tenth is marked as failed."""
    from pegwright.runs.results import Results

    assembly()
    results = Results.read(Path("evaluation1.json"))
    good = results.episodes[0]
    bad = dataclasses.replace(good, success=False, status="FAILURE", cause="missed")
    copies = [dataclasses.replace(good if n % 10 else bad, seed=n) for n in range(episodes)]
    text = results.model_copy(update={"episodes": copies}).model_dump_json()
    Path(f"evaluation{episodes}.json").write_text(text)


def demonstrations(count: int) -> None:
    """The ten examples, over and over."""
    shown = sorted((ROOT / "examples" / "demonstrations").glob("*.csv"))
    folder = Path(f"shown{count}")
    folder.mkdir()
    for number in range(count):
        (folder / f"{number}.csv").write_bytes(shown[number % len(shown)].read_bytes())
