"""Tournaments that anyone can check: their secret seed, their download, and its verification.

docs/records.md describes the file.
"""

from engine.referee.seating import seated

from .history import (
    BandTerms,
    Bot,
    Departure,
    Ending,
    Event,
    Marked,
    MarkingOpening,
    Opening,
    Pairing,
    Played,
    Ranked,
    is_opening,
)
from .matches import TournamentVerification
from .scoring import deal_scores, result_of
from .seeds import marking_table, match_seed, new_seed, seating, seed_hash
from .verifying import verify_tournament

__all__ = [
    "BandTerms",
    "Bot",
    "Departure",
    "Ending",
    "Event",
    "Marked",
    "MarkingOpening",
    "Opening",
    "Pairing",
    "Played",
    "Ranked",
    "TournamentVerification",
    "deal_scores",
    "is_opening",
    "marking_table",
    "match_seed",
    "new_seed",
    "result_of",
    "seated",
    "seating",
    "seed_hash",
    "verify_tournament",
]
