"""A tree against a cell: one episode, or many."""

from pegwright.runs.episode import Episode, Experiment, Runner, run_episode
from pegwright.runs.evaluation import Evaluation, run_episodes, summarise

__all__ = [
    "Episode",
    "Evaluation",
    "Experiment",
    "Runner",
    "run_episode",
    "run_episodes",
    "summarise",
]
