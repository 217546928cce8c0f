"""Decides how much of the measured luck to take out of each game: the β of score − β·luck.

A deal's β comes only from what was known before it: the ratings, and the match's earlier deals. Its
luck has a mean of zero whatever they were, so an adjusted score has the expectation of the raw one.
docs/luck.md gives the method.
"""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from engine.luck.features import Floats
from engine.rating.elo import Estimate
from engine.scoring import Finishes, halves

# How many deals a first guess counts for, beside the deals that have been played.
RATINGS_WEIGHT = 30  # how even the ratings make a pair
BETAS_WEIGHT = 12  # the evaluator's own β
EVEN_GAMES_FOR_HALF = 5  # after so many even games, what the deals have shown counts for half
ELO_OF_LUCK = 280.0  # the standard deviation of one game's luck, on the Elo scale
DEALS_AT_ONCE = 500  # so that a long match needs little memory

Evenness = Sequence[Sequence[float]]  # [a][b]: how much say luck should have, from 0 to 1


def evenness_of(ratings: Sequence[Estimate]) -> Evenness:
    """How much say luck should have between each two of these contenders.

    A wide gap lowers it, and so does doubt about the gap.
    """

    def between(one: Estimate, other: Estimate) -> float:
        doubt = 1 + (one.error**2 + other.error**2) / ELO_OF_LUCK**2
        return math.exp(-(((one.elo - other.elo) / ELO_OF_LUCK) ** 2) / (2 * doubt)) / doubt**2

    return [[between(one, other) for other in ratings] for one in ratings]


class Adjuster:
    """Learns each pair's β as a match goes on. Pairs are in the order of itertools.combinations."""

    def __init__(self, betas: Floats, table_size: int, evenness: Evenness | None = None) -> None:
        self._betas = np.asarray(betas, float)
        self._legs = table_size
        self._first, self._second = np.triu_indices(table_size, 1)
        self._evenness = np.array(evenness)[self._first, self._second] if evenness else 0
        # By pair, the sums of products of (1, lead, each control), over games and over deals.
        shape = (len(self._first), len(betas) + 2, len(betas) + 2)
        self._moments = np.zeros((2, *shape))

    def add(self, finishes: Finishes, controls: Floats) -> Floats:
        """Take the next deals, and give the halves to take off, by deal, leg and pair.

        `controls` is the measured luck, by deal, leg, control, contender and rival.
        """
        parts = [slice(at, at + DEALS_AT_ONCE) for at in range(0, len(finishes), DEALS_AT_ONCE)]
        return np.concatenate([self._add(finishes[part], controls[part]) for part in parts])

    def _add(self, finishes: Finishes, controls: Floats) -> Floats:
        pairs = list(combinations(range(self._legs), 2))
        leads = [[[halves(leg[a], leg[b]) - 1 for a, b in pairs] for leg in d] for d in finishes]
        lead = np.array(leads, float)[..., None]
        luck = np.moveaxis(controls[..., self._first, self._second], 2, 3)
        games = np.concatenate([np.ones_like(lead), lead, luck], axis=3)
        deals = games.mean(axis=1)
        products = np.einsum("dlpa,dlpb->dpab", games, games) / self._legs
        added = np.stack([products, np.einsum("dpa,dpb->dpab", deals, deals)], axis=1)
        running = np.cumsum([self._moments, *added], axis=0)
        self._moments = running[-1]
        betas = self._betas_after(running[:-1, 0], running[:-1, 1])
        taken: Floats = np.einsum("dlpc,dpc->dlp", luck, betas)
        return taken

    def _betas_after(self, games: Floats, deals: Floats) -> Floats:
        """[deal, pair, control]: the ratings' guess at first, and then what the deals have shown.

        They are trusted only as their results vary. So one upset moves β little, and while one bot
        has won every game, nothing is taken out unless ratings say that the pair is even.
        """
        played = deals[..., 0, 0]
        counted = np.maximum(played, 1)
        result_variance = np.maximum(_centred(games)[..., 0, 0], 0) / counted
        luck_variance = self._betas @ games[..., 2:, 2:] @ self._betas / counted
        variance = np.maximum(result_variance, luck_variance) + 1e-12
        evenness = result_variance / variance

        # A ridge regression of the lead on the controls, drawn towards the evaluator's own β.
        scatter = _centred(deals)
        of_luck, with_lead = scatter[..., 1:, 1:], scatter[..., 1:, :1]
        ridge = (BETAS_WEIGHT * variance / self._legs)[..., None, None] * np.eye(len(self._betas))
        towards = (evenness[..., None] ** 2 * self._betas)[..., None]
        shown = np.linalg.solve(of_luck + ridge, with_lead + ridge @ towards)[..., 0]

        evidence = (self._legs * played * evenness) ** 2
        trust = (evidence / (evidence + EVEN_GAMES_FOR_HALF**2))[..., None]
        guess = self._evenness * RATINGS_WEIGHT / (RATINGS_WEIGHT + played)
        betas: Floats = trust * shown + (1 - trust) * guess[..., None] * self._betas
        return betas


def _centred(moments: Floats) -> Floats:
    """The sums of products about the means, without the row and column of the count."""
    count, sums = np.maximum(moments[..., :1, :1], 1), moments[..., 1:, :1]
    return moments[..., 1:, 1:] - sums * np.swapaxes(sums, -1, -2) / count
