"""Checks that a game keeps the contract, under seeded random play. See docs/checking-games.md."""

from engine.conformance.processes import check_folder
from engine.conformance.report import Finding, Report
from engine.conformance.suite import check_game

__all__ = ["Finding", "Report", "check_folder", "check_game"]
