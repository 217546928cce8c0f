"""From a match's game records to the result of its table."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

from engine.formats import Result
from engine.records import GameRecord
from engine.referee import final_ranks

Contender = TypeVar("Contender")


def result_of(records: Iterable[GameRecord], seating: Sequence[int]) -> Result:
    """`records` are every leg of some deals. `seating` is that of the first leg."""
    ranks: defaultdict[int | None, list[list[int]]] = defaultdict(list)
    for record in records:
        by_contender = sorted(zip(seated(seating, record), final_ranks(record), strict=True))
        ranks[record.deal].append([rank for _, rank in by_contender])
    return Result.from_ranks(list(ranks.values()))


def seated(seating: Sequence[Contender], record: GameRecord) -> list[Contender]:
    """The contender in each seat of this game."""
    leg = record.leg or 0
    return [*seating[leg:], *seating[:leg]]
