"""From a match's game records to the result of its table."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from engine.formats import Result
from engine.records import GameRecord
from engine.referee import final_ranks
from engine.referee.seating import seated


def result_of(records: Iterable[GameRecord], seating: Sequence[int]) -> Result:
    """`records` are every leg of some deals. `seating` is that of the first game."""
    ranks: defaultdict[int | None, list[list[int]]] = defaultdict(list)
    for record in records:
        ranks[record.deal].append(ranks_in_table_order(record, seating))
    return Result.from_ranks(list(ranks.values()))


def ranks_in_table_order(record: GameRecord, seating: Sequence[int]) -> list[int]:
    """A game's final ranks, for the table's entrants and then its house bots."""
    by_seat = zip(seated(seating, record), final_ranks(record), strict=True)
    return [rank for _, rank in sorted(by_seat)]
