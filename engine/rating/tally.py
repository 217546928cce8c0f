"""What is kept of a match once its records are gone, and what it adds to a ladder's rows."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

import msgspec

Matrix = tuple[tuple[int, ...], ...]


class MatchTally(msgspec.Struct, frozen=True):
    """A match in whole points: in each game, 2 for every rival beaten and 1 for every tie.

    Deals are independent, while the legs of a deal and the seats of a game are not. Hence the
    products are those of each deal's totals.
    """

    deals: int
    games: int
    points: Matrix  # [i][j]: what contender i took from contender j
    products: Matrix  # [i][j]: the sum over deals of i's points times j's points

    @property
    def seats(self) -> int:
        return len(self.points)

    def scores(self) -> list[float]:
        """Each contender's mean share of rivals beaten."""
        return [sum(row) / self._most_points() for row in self.points]

    def score_errors(self) -> list[float] | None:
        """The standard error of each score; None for a single deal, which shows no spread."""
        if self.deals == 1:
            return None
        return [math.sqrt(self.covariance(i, i)) / self._most_points() for i in range(self.seats)]

    def covariance(self, i: int, j: int) -> float:
        """Of two contenders' total points, estimated without bias from two deals or more."""
        totals = sum(self.points[i]) * sum(self.points[j])
        return (self.deals * self.products[i][j] - totals) / (self.deals - 1)

    def _most_points(self) -> int:
        return 2 * self.games * (self.seats - 1)


class PairTally(NamedTuple):
    """The results between two versions. All but the ids add up over matches."""

    first: int  # the lower id
    second: int
    games: int  # counted once for each two seats that they held
    points: int  # the first version's: 2 for a win, 1 for a tie
    measured_games: int  # those from matches of two deals or more, which `noise` covers
    # Minus the covariance of their points. A match's points have a fixed sum, so a version's
    # variance is exactly the sum of its noise with every rival, at any table size.
    noise: int


def tally_match(ranks: Sequence[Sequence[Sequence[int]]]) -> MatchTally:
    """Sum up final ranks, indexed [deal][leg][contender]; the lower rank wins."""
    if not ranks or not ranks[0]:
        raise ValueError("A match needs at least one game.")
    legs, seats = len(ranks[0]), len(ranks[0][0])
    if seats < 2:
        raise ValueError("A match needs at least two contenders.")
    if any(len(deal) != legs or any(len(game) != seats for game in deal) for deal in ranks):
        raise ValueError(f"Every deal needs {legs} legs, each with {seats} ranks.")

    points = [[0] * seats for _ in range(seats)]
    products = [[0] * seats for _ in range(seats)]
    for deal in ranks:
        totals = [0] * seats
        for i, j in permutations(range(seats), 2):
            taken = sum((game[i] < game[j]) + (game[i] <= game[j]) for game in deal)
            points[i][j] += taken
            totals[i] += taken
        for i, row in enumerate(products):
            for j, total in enumerate(totals):
                row[j] += totals[i] * total
    return MatchTally(
        deals=len(ranks),
        games=len(ranks) * legs,
        points=tuple(map(tuple, points)),
        products=tuple(map(tuple, products)),
    )


def pair_tallies(tally: MatchTally, versions: Sequence[int]) -> list[PairTally]:
    """What a match adds to the row of each two different versions, in order of their ids."""
    if len(versions) != tally.seats:
        raise ValueError(f"The match had {tally.seats} contenders, not {len(versions)}.")
    meetings = defaultdict(list)
    for i, j in permutations(range(tally.seats), 2):
        if versions[i] < versions[j]:
            meetings[versions[i], versions[j]].append((i, j))

    measured = tally.deals > 1
    return [
        PairTally(
            first,
            second,
            games=tally.games * len(places),
            points=sum(tally.points[i][j] for i, j in places),
            measured_games=tally.games * len(places) if measured else 0,
            noise=-round(sum(tally.covariance(i, j) for i, j in places)) if measured else 0,
        )
        for (first, second), places in sorted(meetings.items())
    ]
