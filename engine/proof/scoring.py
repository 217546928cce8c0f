"""Working out a table's result from its match's game records."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from engine.formats import Result
from engine.luck.stored import MatchLuck
from engine.records import GameRecord
from engine.referee.scoring import finishes_of
from engine.referee.seating import seated
from engine.scoring import Bounds, DealHalves, Finish, Finishes, deal_halves, without_luck


def result_of(
    records: Iterable[GameRecord],
    seating: Sequence[int],
    bounds: Bounds,
    luck: MatchLuck | None = None,
) -> Result:
    """The result of a match.

    `records` are every leg of some deals. `seating` is that of the first game.
    """
    return Result.of(_by_deal(records, seating, bounds), luck_in_table_order(luck, seating))


def deal_scores(
    records: Iterable[GameRecord],
    seating: Sequence[int],
    bounds: Bounds,
    luck: MatchLuck | None = None,
) -> list[float]:
    """The mean score of the table's first entrant in each deal, with any luck taken out."""
    return first_scores(_by_deal(records, seating, bounds), luck_in_table_order(luck, seating))


def first_scores(finishes: Finishes, luck: Sequence[DealHalves] | None) -> list[float]:
    deals: list[DealHalves] = [deal_halves(deal) for deal in finishes]
    most = 2 * len(finishes[0]) * (len(deals[0]) - 1)
    return [sum(deal[0]) / most for deal in (without_luck(deals, luck) if luck else deals)]


def _by_deal(records: Iterable[GameRecord], seating: Sequence[int], bounds: Bounds) -> Finishes:
    deals: defaultdict[int | None, list[list[Finish]]] = defaultdict(list)
    for record in records:
        deals[record.deal].append(finishes_in_table_order(record, seating, bounds))
    return list(deals.values())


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
