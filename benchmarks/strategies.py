"""Compares the insertion strategies."""

import json

import typer
from episodes import measure, rate
from tables import ROOT, publish, table

EPISODES = {"paper": 100, "tight": 30, "blind": 30}
TUNING = "316 episodes of tuning"
DEMONSTRATIONS = "10 demonstrations"
# Each tree's method, and either the data that it needed or the model whose manifest says so.
STRATEGIES = {
    "assemble": ("PPO", "insert"),
    "assemble-impedance": ("Impedance control", TUNING),
    "assemble-pid": ("PID force loop", "340 episodes of tuning"),
    "assemble-spiral": ("Spiral search", "None: tuning did not help"),
    "assemble-tilt": ("Tilt and slide", TUNING),
    "assemble-contact-state": ("Contact states", "contact-ensemble"),
    "assemble-dmp": ("DMP", DEMONSTRATIONS),
    "assemble-gmr": ("GMR", DEMONSTRATIONS),
    "assemble-hmm": ("HMM-weighted GMR", DEMONSTRATIONS),
    "assemble-residual": ("Residual TD3", "residual"),
    "assemble-residual-demos": ("The same, with demonstrations", "residual-demos"),
    "assemble-sac": ("SAC", "sac"),
    "assemble-dqn": ("DQN", "dqn"),
}


def data_needed(source: str) -> str:
    if " " in source:
        return source
    (manifest,) = (ROOT / "pegwright").glob(f"**/{source}/manifest.json")
    return f"{json.loads(manifest.read_text())['samples']:,} samples"


def cell(tree: str, scene: str) -> str:
    row = measure(tree, scene, "bullet", EPISODES[scene])
    time = "none" if row["insert_time_s"] is None else f"{row['insert_time_s']:.2f} s"
    false = f", {row['false_successes']} false" * bool(row["false_successes"])
    success = rate(row["success_rate"], EPISODES[scene])
    return f"{success}{false}<br>{time}, {row['peak_force_n']:.1f} N"


def main() -> None:
    """Writes the table of docs/strategies.md."""
    rows = [
        [f"{method}<br>`{tree}`", *(cell(tree, scene) for scene in EPISODES), data_needed(data)]
        for tree, (method, data) in STRATEGIES.items()
    ]
    scenes = [f"`{scene}`, {count} episodes" for scene, count in EPISODES.items()]
    text = table(["Strategy", *scenes, "Data needed"], rows)
    print(text)
    publish(text, "strategies.md")


if __name__ == "__main__":
    typer.run(main)
