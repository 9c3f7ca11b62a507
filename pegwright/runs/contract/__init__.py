"""Tests of what every skill, and every driver of a cell, must do."""

from pegwright.runs.contract.driver import check_driver
from pegwright.runs.contract.rules import ContractError, check_skill
from pegwright.runs.contract.trial import Outcome

__all__ = ["ContractError", "Outcome", "check_driver", "check_skill"]
