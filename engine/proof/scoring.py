"""Working out a table's result from its match's game records."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from engine.formats import Result
from engine.luck.stored import MatchLuck
from engine.records import GameRecord
from engine.referee.scoring import finishes_of
from engine.referee.seating import seated
from engine.scoring import Bounds, DealHalves, Finish


def result_of(
    records: Iterable[GameRecord],
    seating: Sequence[int],
    bounds: Bounds,
    luck: MatchLuck | None = None,
) -> Result:
    """The result of a match.

    `records` are every leg of some deals. `seating` is that of the first game.
    """
    deals: defaultdict[int | None, list[list[Finish]]] = defaultdict(list)
    for record in records:
        deals[record.deal].append(finishes_in_table_order(record, seating, bounds))
    return Result.of(list(deals.values()), luck_in_table_order(luck, seating))


def luck_in_table_order(luck: MatchLuck | None, seating: Sequence[int]) -> list[DealHalves] | None:
    """Each deal's luck between the table's entrants and then its house bots."""
    if luck is None:
        return None
    contenders = [seating.index(place) for place in range(len(seating))]
    return [[[deal[a][b] for b in contenders] for a in contenders] for deal in luck.by_deal()]


def finishes_in_table_order(
    record: GameRecord, seating: Sequence[int], bounds: Bounds
) -> list[Finish]:
    """How a game ended for the table's entrants and then its house bots, but for no filler."""
    places = seated([*seating, *range(len(seating), record.players)], record)
    by_place = dict(zip(places, finishes_of(record, bounds), strict=True))
    return [by_place[place] for place in range(len(seating))]
