"""The result of a match, in numbers that add up exactly, so that ties are exact."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, Self

import msgspec
import numpy as np
from msgspec.structs import replace

from engine.scoring import DealHalves, Finishes, deal_halves, without_luck

EXTRA_DEALS_AT_A_TIME = 5
MAX_EXTRA_DEALS = 20
ROUNDING = 1e-15  # the share by which each deal may put a sum of squares of fractions off


class Sample(NamedTuple):
    """One contender's game scores in one match, deal by deal."""

    deals: int
    halves: int | Fraction  # comparable between the contenders of one match
    most: int  # the halves for winning every game
    scatter: float  # the sum over deals of the squared distance from the mean
    weight: Fraction = Fraction(1)  # in an entrant's mean; its matches' weights average 1

    @property
    def mean(self) -> Fraction:
        return Fraction(self.halves, self.most)


class Result(msgspec.Struct, frozen=True, omit_defaults=True):
    """How each contender did against each other one. Make it with `of`.

    It is kept by pair, so that a disqualified contender can be taken out of a bigger table.
    """

    deals: int
    legs: int
    # [a][b]: what a took from b, as engine.scoring shares it out. Whole numbers stay whole.
    halves: tuple[tuple[int | float, ...], ...]
    # [a][b][c]: the sum over deals of a's halves against b times its halves against c.
    products: tuple[tuple[tuple[int | float, ...], ...], ...]
    adjusted: "Result | None" = None  # the same deals with luck taken out, where that counts

    @classmethod
    def of(cls, finishes: Finishes, luck: Sequence[DealHalves] | None = None) -> Self:
        """From a match's final ranks or points, extra deals included, and any luck to take out.

        Contenders are in the table's order, wherever they sat: its entrants, then its house bots.
        """
        try:
            (legs,) = {len(deal) for deal in finishes}
            (contenders,) = {len(game) for deal in finishes for game in deal}
        except (TypeError, ValueError):
            legs = contenders = 0
        if contenders < 2:
            raise ValueError("Games are indexed [deal][leg][contender], for 2 or more contenders.")
        deals = [deal_halves(deal) for deal in finishes]
        adjusted = None if luck is None else cls._of_halves(without_luck(deals, luck), legs)
        return replace(cls._of_halves(deals, legs), adjusted=adjusted)

    @classmethod
    def _of_halves(cls, deals: Sequence[DealHalves], legs: int) -> Self:
        by_deal = np.array(deals)
        products = np.einsum("dab,dac->abc", by_deal, by_deal).tolist()
        return cls(
            len(deals),
            legs,
            tuple(map(tuple, by_deal.sum(axis=0).tolist())),
            tuple(tuple(map(tuple, square)) for square in products),
        )

    @property
    def counted(self) -> "Result":
        """What the tournament ranks by."""
        return self.adjusted or self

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
        total = sum(_exact(self.halves[contender][rival]) * weights[rival] for rival in weights)
        squares = sum(
            self.products[contender][one][other] * weights[one] * weights[other]
            for one in weights
            for other in weights
        )
        spread = squares * self.deals - total**2
        if isinstance(spread, float) and spread < ROUNDING * squares * self.deals**2:
            spread = 0
        scatter = float(spread / (self.deals * perfect_deal**2))
        return Sample(self.deals, total, perfect_deal * self.deals, scatter)


def _exact(halves: float) -> int | Fraction:
    return halves if isinstance(halves, int) else Fraction(halves)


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
