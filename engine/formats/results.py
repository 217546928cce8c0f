"""The result of a match, in whole numbers so that ties are exact."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, Self

import msgspec
import numpy as np

EXTRA_DEALS_AT_A_TIME = 5
MAX_EXTRA_DEALS = 20


class Sample(NamedTuple):
    """One contender's game scores in one match, deal by deal."""

    deals: int
    halves: int  # comparable between the contenders of one match
    most: int  # the halves for winning every game
    scatter: float  # the sum over deals of the squared distance from the mean
    weight: Fraction = Fraction(1)  # in an entrant's mean; its matches' weights average 1

    @property
    def mean(self) -> Fraction:
        return Fraction(self.halves, self.most)


class Result(msgspec.Struct, frozen=True):
    """How each contender did against each other one. Make it with `from_ranks`.

    It is kept by pair, so that a disqualified contender can be taken out of a bigger table.
    """

    deals: int
    legs: int
    # [a][b]: 2 for each game in which a finished above b, and 1 for each tie.
    halves: tuple[tuple[int, ...], ...]
    # [a][b][c]: the sum over deals of a's halves against b times its halves against c.
    products: tuple[tuple[tuple[int, ...], ...], ...]

    @classmethod
    def from_ranks(cls, ranks: Sequence[Sequence[Sequence[int]]]) -> Self:
        """From final ranks (1 is best) indexed [deal][leg][contender], extra deals included.

        Contenders are in the table's order, wherever they sat: its entrants, then its house bots.
        """
        games = np.array(ranks, dtype=np.int64)
        if games.ndim != 3 or games.shape[2] < 2:
            raise ValueError("Ranks are indexed [deal][leg][contender], for 2 or more contenders.")
        deals, legs, contenders = games.shape
        by_game = 1 + np.sign(games[..., None, :] - games[..., None])
        by_deal = by_game.sum(axis=1) * (1 - np.eye(contenders, dtype=np.int64))
        products = np.einsum("dab,dac->abc", by_deal, by_deal).tolist()
        return cls(
            deals,
            legs,
            tuple(map(tuple, by_deal.sum(axis=0).tolist())),
            tuple(tuple(map(tuple, square)) for square in products),
        )

    @property
    def scores(self) -> tuple[Fraction, ...]:
        """Each contender's mean game score, from 0 to 1."""
        everyone = range(len(self.halves))
        return tuple(self.sample(contender, everyone).mean for contender in everyone)

    def sample(self, contender: int, among: Sequence[int]) -> Sample:
        """The contender's game scores, counting only the rivals in `among`."""
        return self.weighted_sample(contender, {rival: 1 for rival in among if rival != contender})

    def weighted_sample(self, contender: int, weights: Mapping[int, int]) -> Sample:
        """The contender's game scores, counting each rival as many times as `weights` says."""
        perfect_deal = 2 * self.legs * sum(weights.values())
        total = sum(self.halves[contender][rival] * weights[rival] for rival in weights)
        squares = sum(
            self.products[contender][one][other] * weights[one] * weights[other]
            for one in weights
            for other in weights
        )
        scatter = (squares * self.deals - total**2) / (self.deals * perfect_deal**2)
        return Sample(self.deals, total, perfect_deal * self.deals, scatter)


def extra_deals(result: Result, *, advance: int, regular_deals: int) -> int:
    """How many more deals to play now; 0 when the match is over.

    Ask after the regular deals and again after each batch, with the result of all deals so far
    and the table's `advance`. Only a tie between the last to advance and the first to go out
    matters. If it outlasts the extra deals, the bracket lets the better seed through.
    """
    scores = sorted(result.scores, reverse=True)
    if not 0 < advance < len(scores) or scores[advance - 1] != scores[advance]:
        return 0
    return max(0, min(EXTRA_DEALS_AT_A_TIME, regular_deals + MAX_EXTRA_DEALS - result.deals))
