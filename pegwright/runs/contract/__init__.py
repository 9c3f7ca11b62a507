"""Tests that a skill halts safely, times out and restarts clean."""

from pegwright.runs.contract.rules import ContractError, check_skill
from pegwright.runs.contract.trial import Outcome

__all__ = ["ContractError", "Outcome", "check_skill"]
