"""The peak force of `Insert` on `blind`, for each setting of its `max_force` port."""

import tempfile
from pathlib import Path

from pegwright.runs import Experiment, Runner, run_episodes, summarise

EPISODES = 40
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

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        tree = Path(folder) / "limited.yaml"
        tree.write_text(TREE)
        print("| `max_force` | Success | Peak force, mean | Insertion |\n| --- | --- | --- | --- |")
        for limit in (5, 10, 20):
            runner = Runner(Experiment(tree, "blind", values=(("limit", limit),)))
            row = summarise(run_episodes(runner, EPISODES))
            figures = (
                f"{row.success_rate:.0%} | {row.peak_force_n:.1f} N | {row.insert_time_s:.2f} s"
            )
            print(f"| {limit} N | {figures} |", flush=True)
