"""Measures the assembly benchmark and writes its tables into docs/benchmark.md.

Usage: python benchmarks/assembly.py [EPISODES]. Only the full 1,000 episodes are written to the
docs. Finished rows are kept in out/benchmark/, so a stopped run goes on; delete it to start afresh.
"""

import dataclasses
import json
import re
import sys
import time
from collections import Counter
from functools import partial
from pathlib import Path

from pegwright.cli.run_options import with_progress
from pegwright.runs import Experiment, Runner, summarise
from pegwright.runs.agreement import CONDITIONS, Agreement
from pegwright.runs.evaluation import PUBLISHED_SEED, wilson_interval
from pegwright.runs.workers import map_in_order

ROOT = Path(__file__).parents[1]
EPISODES = 1000
TARGETS = {
    "paper": 0.995,
    "camera": 0.99,
    "blind": 0.98,
    "disturbed": 0.97,
    "tight": 0.97,
    "square": 0.98,
    "triangle": 0.98,
    "ellipse": 0.98,
    "cluttered": 0.97,
}
OTHERS = (
    ("assemble-once", "camera", "bullet"),
    ("assemble-once", "blind", "bullet"),
    ("assemble", "paper", "mujoco"),
    ("assemble", "blind", "mujoco"),
)


def watched(runner: Runner, seed: int):
    agreement = Agreement()
    episode = runner.run(seed, [agreement] if runner.experiment.scene == "camera" else [])
    return episode, agreement.counts()


def measure(tree: str, scene: str, engine: str, episodes: int) -> dict:
    kept = ROOT / "out" / "benchmark" / f"{tree}-{scene}-{engine}-{episodes}.json"
    if not kept.exists():
        work, began = partial(watched, Runner(Experiment(tree, scene, engine))), time.monotonic()
        seeds = range(PUBLISHED_SEED, PUBLISHED_SEED + episodes)
        running = map_in_order(work, seeds, None)
        results, counts = zip(*with_progress(running, episodes, kept.stem), strict=True)
        row = dataclasses.asdict(summarise(results)) | {"seconds": time.monotonic() - began}
        for name in CONDITIONS:
            ticks = sum((count[name] for count in counts), Counter())
            row[name] = (ticks[True, True] + ticks[False, False]) / max(ticks.total(), 1)
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(row))
    return json.loads(kept.read_text())


def rate(share: float, episodes: int) -> str:
    low, high = wilson_interval(round(share * episodes), episodes)
    return f"{share:.1%} ({100 * low:.1f}–{100 * high:.1f})"


def table(headings: list[str], rows: list[list[object]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def figures(row: dict) -> list[object]:
    return [
        row["false_successes"],
        f"{row['cycle_time_s']:.2f} s",
        f"{row['insert_time_s']:.2f} s",
        f"{row['peak_force_n']:.1f} N",
        f"{row['penetration_mm']:.3f} mm",
    ]


def report(episodes: int) -> str:
    rows = {scene: measure("assemble", scene, "bullet", episodes) for scene in TARGETS}
    others = {key: measure(*key, episodes) for key in OTHERS}
    more = ["False successes", "Cycle", "Insertion", "Peak force", "Penetration"]
    main = [
        [f"`{scene}`", f"{TARGETS[scene]:.1%}"]
        + [rate(row[key], episodes) for key in ("success_rate", "first_try_rate")]
        + figures(row)
        for scene, row in rows.items()
    ]
    rest = [
        [f"`{tree}`", f"`{scene}`", engine, rate(row["success_rate"], episodes), *figures(row)]
        for (tree, scene, engine), row in others.items()
    ]
    failures = [
        [f"`{scene}`", cause, ", ".join(map(str, seeds[:6])) + ", …" * (len(seeds) > 6), len(seeds)]
        for scene, row in rows.items()
        for cause, seeds in row["failures"].items()
    ]
    agreement = ", ".join(f"`{name}` {rows['camera'][name]:.2%}" for name in CONDITIONS)
    return "\n\n".join(
        [
            table(["Scene", "Target", "Success", "Without recovery", *more], main),
            table(["Tree", "Scene", "Engine", "Success", *more], rest),
            f"On `camera`, the share of ticks on which a condition is right: {agreement}.",
            table(["Scene", "`assemble` failed with", "At seeds", "Count"], failures),
        ]
    )


def publish(text: str, page: Path) -> None:
    between = r"(?s)(?<=<!-- measured -->\n).*(?=\n<!-- end of measured -->)"
    page.write_text(re.sub(between, lambda _: text, page.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else EPISODES
    text = report(count)
    print(text)
    if count == EPISODES:
        publish(text, ROOT / "docs" / "benchmark.md")
