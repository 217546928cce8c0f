"""Tournaments that anyone can check: their secret seed, their download, and its verification.

docs/records.md describes the file.
"""

from engine.referee.seating import seated

from .history import (
    Bot,
    Departure,
    Ending,
    Event,
    Opening,
    Pairing,
    Played,
    Ranked,
    is_opening,
)
from .scoring import result_of
from .seeds import match_seed, new_seed, seating, seed_hash
from .verifying import TournamentVerification, verify_tournament

__all__ = [
    "Bot",
    "Departure",
    "Ending",
    "Event",
    "Opening",
    "Pairing",
    "Played",
    "Ranked",
    "TournamentVerification",
    "is_opening",
    "match_seed",
    "new_seed",
    "result_of",
    "seated",
    "seating",
    "seed_hash",
    "verify_tournament",
]
