"""A tree against a cell: one episode, or many."""

from pegwright.runs.contract import ContractError, check_driver, check_skill
from pegwright.runs.episode import Episode, Experiment, Runner, run_episode
from pegwright.runs.evaluation import Evaluation, run_episodes, summarise

__all__ = [
    "ContractError",
    "Episode",
    "Evaluation",
    "Experiment",
    "Runner",
    "check_driver",
    "check_skill",
    "run_episode",
    "run_episodes",
    "summarise",
]
