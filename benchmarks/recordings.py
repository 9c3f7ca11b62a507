"""What recording adds to an episode's processor time. Also writes a ten-minute recording.

Usage: python benchmarks/recordings.py LONG.mcap
"""

import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from pegwright.runs import Experiment, Runner
from pegwright.runs.recording import read_recording, record_episode
from pegwright.runs.recording.mcap_file import RecordingWriter
from pegwright.runs.recording.messages import Verdict


def overhead(scene: str, path: Path) -> float:
    runner, spent = Runner(Experiment("assemble", scene)), {False: 0.0, True: 0.0}
    record_episode(runner, 0, path)
    for seed in range(12):
        for recorded in (seed % 2 == 0, seed % 2 == 1):  # so that neither always goes first
            began = time.process_time()
            record_episode(runner, seed, path) if recorded else runner.run(seed)
            spent[recorded] += time.process_time() - began
    return spent[True] / spent[False] - 1


def repeat(short: Path, long: Path) -> None:
    run = read_recording(short)
    lap_time = run.duration + 0.05
    laps = int(600 / lap_time) + 1
    with closing(RecordingWriter(long)) as writer:
        writer.write(run.header)
        for lap in range(laps):
            for message in run.messages:
                if lap == laps - 1 or not isinstance(message, Verdict):
                    later = round(message.t + lap * lap_time, 2)
                    writer.write(message.model_copy(update={"t": later}))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        last = Path(folder, "run.mcap")
        for name in ("paper", "camera"):
            print(f"{name}: {overhead(name, last):+.1%}")
        repeat(last, Path(sys.argv[1]))
