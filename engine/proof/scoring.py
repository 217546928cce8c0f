"""Working out a table's result from its match's game records."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from engine.formats import Result
from engine.records import GameRecord
from engine.referee.scoring import finishes_of
from engine.referee.seating import seated
from engine.scoring import Bounds, Finish


def result_of(records: Iterable[GameRecord], seating: Sequence[int], bounds: Bounds) -> Result:
    """The result of a match.

    `records` are every leg of some deals. `seating` is that of the first game.
    """
    deals: defaultdict[int | None, list[list[Finish]]] = defaultdict(list)
    for record in records:
        deals[record.deal].append(finishes_in_table_order(record, seating, bounds))
    return Result.of(list(deals.values()))


def finishes_in_table_order(
    record: GameRecord, seating: Sequence[int], bounds: Bounds
) -> list[Finish]:
    """How a game ended for the table's entrants and then its house bots, but for no filler."""
    places = seated([*seating, *range(len(seating), record.players)], record)
    by_place = dict(zip(places, finishes_of(record, bounds), strict=True))
    return [by_place[place] for place in range(len(seating))]
