"""What is kept of a match once its records are gone, and what it adds to a ladder's rows."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import permutations, product
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from engine.scoring import DealHalves, Finishes, deal_halves, in_grains, without_luck

Matrix = tuple[tuple[int | float, ...], ...]  # with both types, whole numbers stay whole
PAIR_KEY = ("first", "second", "adjusted")


class MatchTally(msgspec.Struct, frozen=True, omit_defaults=True):
    """A match's sums. Its `points` are halves of a game, as engine.scoring shares them out.

    Deals are independent, while the legs of a deal and the seats of a game are not. Hence the
    products are those of each deal's totals.
    """

    deals: int
    games: int
    points: Matrix  # [i][j]: what contender i took from contender j
    products: Matrix  # [i][j]: the sum over deals of i's points times j's points
    stretch: float | None = None  # in a game scored by points, for a ladder that has none yet
    adjusted: "MatchTally | None" = None  # the same deals with luck taken out, if it was measured
    lone: bool = False  # a single deal that adds to its pairs' lone sums, as older ones did not

    @property
    def rated(self) -> "MatchTally":
        """The sums that a ladder counts."""
        return self.adjusted or self

    @property
    def table_size(self) -> int:
        return len(self.points)

    def scores(self) -> list[float]:
        """Each contender's mean game score."""
        return [sum(row) / self._most_points() for row in self.points]

    def score_errors(self) -> list[float] | None:
        """The standard error of each score; None for a single deal, which shows no spread."""
        if self.deals == 1:
            return None
        variances = (max(self.covariance(i, i), 0) for i in range(self.table_size))
        return [math.sqrt(variance) / self._most_points() for variance in variances]

    def covariance(self, i: int, j: int) -> float:
        """The covariance of two contenders' total points, estimated without bias.

        It needs two deals.
        """
        totals = sum(self.points[i]) * sum(self.points[j])
        return (self.deals * self.products[i][j] - totals) / (self.deals - 1)

    def _most_points(self) -> int:
        return 2 * self.games * (self.table_size - 1)


class PairTally(NamedTuple):
    """The raw or the adjusted results between two versions. All but its `key` adds up."""

    first: int  # the lower id
    second: int
    games: int  # counted once for each two seats that they held
    points: float  # the first version's halves, in whole grains so that sums are exact
    measured_games: int  # those from matches of two deals or more, which `noise` covers
    # Minus the covariance of their points. A match's points have a fixed sum, so a version's
    # variance is exactly the sum of its noise with every rival, at any table size.
    noise: float
    adjusted: bool = False  # if so, `points` can be below 0 or above 2 a game
    # A match of one deal shows its noise only beside others. Its lead is the first version's total
    # halves less the second's, whose variance is 2 × the table size × the deal's `noise`.
    lone_deals: int = 0  # counted once for each two seats that they held
    lone_leads: float = 0
    lone_squares: float = 0
    luck: float = 0  # the halves that were taken off `points`

    @property
    def key(self) -> tuple[int, int, bool]:
        return self.first, self.second, self.adjusted

    @property
    def amounts(self) -> dict[str, float]:
        """The fields that add up over matches."""
        return {name: each for name, each in self._asdict().items() if name not in PAIR_KEY}


def tally_match(
    finishes: Finishes, stretch: float | None = None, luck: Sequence[DealHalves] | None = None
) -> MatchTally:
    """Sum up a match. `luck` has the halves to take off each deal, in whole grains."""
    if not finishes or not finishes[0]:
        raise ValueError("A match needs at least one game.")
    legs, table_size = len(finishes[0]), len(finishes[0][0])
    if table_size < 2:
        raise ValueError("A match needs at least two contenders.")
    if any(len(deal) != legs or any(len(game) != table_size for game in deal) for deal in finishes):
        raise ValueError(f"Every deal needs {legs} legs, each with {table_size} ranks.")

    deals = list(map(deal_halves, finishes))
    adjusted = None if luck is None else tally_deals(without_luck(deals, luck), legs)
    return replace(tally_deals(deals, legs), stretch=stretch, adjusted=adjusted)


def tally_deals(deals: Sequence[DealHalves], legs: int) -> MatchTally:
    """Sum up what each contender took from each other one in each deal."""
    table_size = len(deals[0])
    points: list[list[float]] = [[0] * table_size for _ in range(table_size)]
    products: list[list[float]] = [[0] * table_size for _ in range(table_size)]
    for taken in deals:
        totals = list(map(sum, taken))
        for i, j in product(range(table_size), repeat=2):
            points[i][j] += taken[i][j]
            products[i][j] += totals[i] * totals[j]
    return MatchTally(
        deals=len(deals),
        games=len(deals) * legs,
        points=tuple(map(tuple, points)),
        products=tuple(map(tuple, products)),
        lone=len(deals) == 1,
    )


def pair_tallies(tally: MatchTally, versions: Sequence[int]) -> list[PairTally]:
    """What a match adds to the row of each two different versions, in order of their ids."""
    if len(versions) != tally.table_size:
        raise ValueError(f"The match had {tally.table_size} contenders, not {len(versions)}.")
    meetings = defaultdict(list)
    for i, j in permutations(range(tally.table_size), 2):
        if versions[i] < versions[j]:
            meetings[versions[i], versions[j]].append((i, j))
    return [_pair_tally(tally, *pair, places) for pair, places in sorted(meetings.items())]


def _pair_tally(
    tally: MatchTally, first: int, second: int, places: Sequence[tuple[int, int]]
) -> PairTally:
    # A stored tally must always give the rows that it once added, or voiding it would leave some.
    rated, measured = tally.rated, tally.deals > 1
    rounded: Callable[[float], float] = round if isinstance(rated.points[0][1], int) else in_grains
    points = sum(rated.points[i][j] for i, j in places)
    leads = [sum(rated.points[i]) - sum(rated.points[j]) for i, j in places if tally.lone]
    return PairTally(
        first,
        second,
        games=tally.games * len(places),
        points=points,
        measured_games=tally.games * len(places) if measured else 0,
        noise=-rounded(sum(rated.covariance(i, j) for i, j in places)) if measured else 0,
        adjusted=tally.adjusted is not None,
        lone_deals=len(leads),
        lone_leads=sum(leads),
        lone_squares=sum(in_grains(lead**2) for lead in leads),
        luck=sum(tally.points[i][j] for i, j in places) - points,
    )
