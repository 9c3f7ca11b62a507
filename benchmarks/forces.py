"""The peak force of `Insert` on `blind`, for each setting of its `max_force` port."""

import tempfile
from pathlib import Path

import typer
from episodes import over_seeds
from tables import table

from pegwright.runs import Experiment, Runner, summarise

TREE = """
include: [approach]
main: Main
trees:
  Main:
    Sequence:
      - SubTree: {ID: Approach, _autoremap: true}
      - Insert: {hole: "{hole}", max_force: "{limit}"}
      - Release
"""


def row(tree: Path, limit: int, episodes: int) -> list[str]:
    runner = Runner(Experiment(tree, "blind", values=(("limit", limit),)))
    result = summarise(over_seeds(runner.run, episodes, f"{limit} N"))
    force, time = f"{result.peak_force_n:.1f} N", f"{result.insert_time_s:.2f} s"
    return [f"{limit} N", f"{result.success_rate:.0%}", force, time]


def main(episodes: int = 40) -> None:
    """Prints the table of `max_force` in docs/benchmark.md."""
    with tempfile.TemporaryDirectory() as folder:
        tree = Path(folder) / "limited.yaml"
        tree.write_text(TREE)
        rows = [row(tree, limit, episodes) for limit in (5, 10, 20)]
    print(table(["`max_force`", "Success", "Peak force, mean", "Insertion"], rows))


if __name__ == "__main__":
    typer.run(main)
