"""The page of one evaluation, or of two side by side."""

import math
from collections.abc import Sequence

from pegwright.runs.evaluation import Evaluation, summarise
from pegwright.runs.goal import goal_rule
from pegwright.runs.results import Results
from pegwright.studio.page import make_page


def evaluation_page(named: Sequence[tuple[str, Results]]) -> str:
    summaries = [summarise(results.episodes) for _, results in named]
    data: dict[str, object] = {
        "evaluations": [
            _describe(name, results, summary)
            for (name, results), summary in zip(named, summaries, strict=True)
        ]
    }
    if len(named) == 2:
        first, second = ({e.seed: e.success for e in results.episodes} for _, results in named)
        shared = sorted(first.keys() & second.keys())
        data["comparison"] = {
            "difference": rate_difference(*summaries),
            "shared": len(shared),
            "mended": [seed for seed in shared if second[seed] and not first[seed]],
            "broken": [seed for seed in shared if first[seed] and not second[seed]],
        }
    return make_page(" and ".join(name for name, _ in named), ["evaluation_report"], data)


def rate_difference(first: Evaluation, second: Evaluation) -> tuple[float, float, float]:
    """The second rate less the first, then its 95% interval (Newcombe 1998, method 10)."""
    old, new = first.success_rate, second.success_rate
    below = math.hypot(new - second.ci95[0], first.ci95[1] - old)
    above = math.hypot(second.ci95[1] - new, old - first.ci95[0])
    return new - old, new - old - below, new - old + above


def _describe(name: str, results: Results, summary: Evaluation) -> dict[str, object]:
    failed = (episode.seed for episode in results.episodes if not episode.success)
    return {
        "name": name,
        "setting": results.setting,
        "placement": results.placement,
        "summary": summary,
        "goalRule": goal_rule(results.parts),
        "commands": {s: f"{results.setting.command(s)} --record {s}.mcap" for s in failed},
        "episodes": [
            {
                "seed": episode.seed,
                "cause": episode.cause,
                "setbacks": len(episode.setbacks),
                "time": episode.cycle_time_s,
                "force": round(episode.peak_force_n, 2),
                "peg": [round(value, 4) for value in episode.peg_start],
                "hole": [round(value, 4) for value in episode.hole_start],
            }
            for episode in results.episodes
        ],
    }
