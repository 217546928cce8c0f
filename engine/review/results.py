"""The review of one game, as plain data. Every figure is in game score, which runs from 0 to 1."""

from enum import StrEnum
from typing import Self

import msgspec

DIGITS = 4


class NoReviewError(Exception):
    """A game cannot be reviewed. The message says why, in words for its players."""


class Grade(StrEnum):
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"

    @classmethod
    def of(cls, cost: float) -> Self:
        return cls("blunder" if cost >= 0.1 else "mistake" if cost >= 0.03 else "inaccuracy")


class Verdict(msgspec.Struct, frozen=True, omit_defaults=True):
    """One choice, judged on what its seat could know."""

    at: int  # the index of the action in the record
    seat: int
    action: str
    best: str
    cost: float  # 0 unless the action is clearly worse than the best
    options: list[tuple[str, float]]  # the best few actions and the chosen one, with their chances
    kind: str | None = None  # of mistake, in words that follow a bot's name; None if `cost` is 0
    grade: Grade | None = None  # likewise


class FaultCost(msgspec.Struct, frozen=True):
    """The chances that a seat gave up by a fault."""

    at: int
    seat: int
    kind: str  # in words, as a Verdict's
    cost: float


class GameReview(msgspec.Struct, frozen=True):
    """`chances` and `luck` have a row for the start and one after each action, as a replay has."""

    chances: list[list[float]]  # by seat: the score to expect, with all cards seen, or the result
    luck: list[list[float]]  # by seat: how much chance has just added to that
    seats: list[int]  # whose moves were judged
    moves: list[Verdict]  # their choices in order; no forced move, and none after a fault
    faults: list[FaultCost]


def in_points(score: float) -> str:
    """A game score as people read it: a win is 100 points."""
    return f"{100 * score:.1f}"
