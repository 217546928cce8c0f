"""What one game is worth to each seat. Matches, ladders and tournaments all count through `halves`.

Each two seats share 2 halves of a game. By ranks, the better one takes both. By points, they are
shared in proportion to the lead, and only the greatest possible lead takes both.
"""

import math
import operator
from collections.abc import Collection, Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

# A fraction of a half is a whole number of these. A float holds such numbers exactly, and their
# sums up to 8 million halves, so ties are exact and a voided match leaves no trace.
GRAIN = 2.0**-30
WIDEST_EXACT_SPAN = 2**16  # points; beyond it, one point is too few grains to be rounded by itself
# A fault costs a point even where the seats end level, but no more than this share of the span.
FAULT_SHARE = 0.05


class Points(NamedTuple):
    """How a seat finished a game that is scored by points."""

    points: float
    span: float  # from the least that a seat can score to the most
    faulted: bool = False


Bounds = tuple[float, float] | None  # of a seat's points; None in a game scored by ranks
# How a seat finished: its final rank, where 1 is best, or its Points.
Finish = int | Points
Finishes = Sequence[Sequence[Sequence[Finish]]]  # of a match: by deal, leg and contender
DealHalves = Sequence[Sequence[float]]  # [a][b]: what contender a took from b in a deal


def finishes(
    ranks: Sequence[int],
    scores: Sequence[float] | None,
    faulted: Collection[int],
    bounds: Bounds,
) -> list[Finish]:
    """How each seat finished, from the result by the rules alone."""
    if bounds is None:
        return list(rank_faults_last(ranks, faulted))
    assert scores is not None
    least, most = bounds
    return [Points(points, most - least, seat in faulted) for seat, points in enumerate(scores)]


def rank_faults_last(ranks: Sequence[int], faulted: Collection[int]) -> list[int]:
    """Faulted seats tie for last place, and the others close up in their order."""
    clean = sorted([rank for seat, rank in enumerate(ranks) if seat not in faulted])
    return [
        1 + (len(clean) if seat in faulted else clean.index(rank))
        for seat, rank in enumerate(ranks)
    ]


def halves(own: Finish, rival: Finish) -> float:
    """What a seat takes from a rival in one game: from 0 to 2, and 1 for a tie."""
    if isinstance(own, Points) and isinstance(rival, Points):
        per_point = 1 / own.span
        if own.span <= WIDEST_EXACT_SPAN:  # rounded first, so that leads of 1 and 2 equal one of 3
            per_point = math.floor(per_point / GRAIN) * GRAIN
        return 1 + in_grains(_lead(own, rival) * per_point)
    assert not isinstance(own, Points)
    assert not isinstance(rival, Points)
    return (own < rival) + (own <= rival)


def _lead(own: Points, rival: Points) -> float:
    """The lead in points. A faulted seat loses by the gap, whoever was ahead.

    So a fault is never better than the random moves that followed it, which the bot could have
    made itself. To give it the least score would hand its rivals far more than the game's stakes.
    """
    if not (own.faulted or rival.faulted):
        return own.points - rival.points
    gap = max(abs(own.points - rival.points), min(1, FAULT_SHARE * own.span))
    return gap * (rival.faulted - own.faulted)


def in_grains(amount: float) -> float:
    """The nearest whole number of grains."""
    return round(amount / GRAIN) * GRAIN


def game_scores(game: Sequence[Finish]) -> list[float]:
    """Each seat's share of the halves, from 0 to 1. By ranks, it is the share of rivals beaten."""
    # Against itself each seat has a tie, which is taken off again.
    return [(sum(halves(own, each) for each in game) - 1) / (2 * len(game) - 2) for own in game]


def mean_points(games: Iterable[Sequence[Finish]]) -> list[float | None]:
    """Each contender's points in an average game, as they were played. None if ranks decide."""
    columns = zip(*games, strict=True)
    points = ([each.points for each in column if isinstance(each, Points)] for column in columns)
    return [fmean(own) if own else None for own in points]


def deal_halves(deal: Sequence[Sequence[Finish]]) -> list[list[float]]:
    """[a][b]: what contender a took from contender b over the legs of a deal."""
    contenders = range(len(deal[0]))
    return [
        [sum(halves(leg[a], leg[b]) for leg in deal) if a != b else 0 for b in contenders]
        for a in contenders
    ]


def without_luck(deals: Sequence[DealHalves], luck: Sequence[DealHalves]) -> list[DealHalves]:
    """Each deal's halves, less those that were luck."""
    return [
        [list(map(operator.sub, *rows)) for rows in zip(taken, lucky, strict=True)]
        for taken, lucky in zip(deals, luck, strict=True)
    ]
