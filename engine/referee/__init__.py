"""Plays matches between bots: the protocol, the clock, faults, logs and scores."""

from engine.records import FaultKind
from engine.referee.clock import Limits
from engine.referee.faults import FaultReport
from engine.referee.match import BotResult, Contender, MatchResult, play_match
from engine.referee.notes import MoveNote
from engine.referee.scoring import final_ranks

__all__ = [
    "BotResult",
    "Contender",
    "FaultKind",
    "FaultReport",
    "Limits",
    "MatchResult",
    "MoveNote",
    "final_ranks",
    "play_match",
]
