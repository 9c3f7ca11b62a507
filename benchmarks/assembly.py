"""The assembly benchmark."""

import typer
from episodes import measure, rate
from tables import publish, table

from pegwright.runs.agreement import CONDITIONS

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


def main(episodes: int = EPISODES) -> None:
    """Prints the tables. With the full 1,000 episodes, it also writes them to docs/benchmark.md."""
    text = report(episodes)
    print(text)
    if episodes == EPISODES:
        publish(text, "benchmark.md")


if __name__ == "__main__":
    typer.run(main)
