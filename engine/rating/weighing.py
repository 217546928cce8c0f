"""Finding the strengths together with how much each pair's results should count.

Three things set a pair's weight: its noise (noise.py), the ladder's misfit, and its surprise.

Misfit is how far pairs truly differ from what any ratings predict, as when A beats B beats C beats
A. More games cannot average it away; only more rivals can. So a pair's weight levels off, and
ratings tend to those of a long all-play-all, whoever met whom most.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from engine.rating.graph import Floats, Indices, PairGraph
from engine.rating.likelihood import Likelihood, game_variance
from engine.rating.noise import weigh_by_noise
from engine.rating.rivals import Rivals
from engine.rating.scale import ELO_PER_LOGIT, pair_weight

# A pull is capped at what is allowed. Past this multiple of that, it falls back towards nothing.
FADING_PULL = 1.4
# Misfit excuses a surplus up to this standard deviation, or thrown games could excuse themselves.
MOST_EXCUSED_ELO = 35.0
LIKELY_MISFIT_ELO = 50.0  # a few short matches are no reason to believe in more
REPORTED_SURPRISE = 4.0  # standard errors; luck gives as many to one pair in 15,000
MOST_ROUNDS = 25
SETTLED_MOVE = 0.25 / ELO_PER_LOGIT
ROUGH = 4  # steps of the first, unweighted fit
# A pair counts towards the misfit as if it were at most this many standard errors off, or thrown
# games would pass for misfit. The second is the mean square that this leaves of normal luck.
MISFIT_CLIP, CLIPPED_SQUARE = 1.5, 0.7785
FIELD_SAMPLE = 100


class Surprise(NamedTuple):
    """A pair whose results are far from what its ratings predict."""

    first: int
    second: int
    errors: float  # how far, in standard errors
    counted: float  # the share of their usual weight that its results get


class WeighedFit:
    """The strengths, in logits, and how far luck and misfit may have moved them."""

    def __init__(
        self, graph: PairGraph, table_size: int, stretch: float, owners: Mapping[int, int | None]
    ):
        self._graph = graph
        self._stretch = stretch
        self._rivals = Rivals(graph, owners)
        self._pair_weight = weight = pair_weight(table_size)
        wins = graph.edge_sums(graph.rows["points"]) / 2
        rough = Likelihood(graph, weight * graph.games, weight * wins).best_strengths(steps=ROUGH)
        self._games, wins, self._spread = weigh_by_noise(
            graph, graph.gaps(rough), table_size, stretch
        )
        self._likelihood = Likelihood(graph, self._games, wins)
        self.strengths = self._likelihood.best_strengths(start=rough)

        self._misfit = 0.0  # as the inverse of the games whose luck would be as large
        self._counted = np.ones_like(graph.games)
        self._surprise = self._own_surprise = np.zeros_like(graph.games)
        # Pulls are only capped at first, so that the many outvote the few before any is cut more.
        for is_strict in False, True:
            for _ in range(MOST_ROUNDS):
                self._reweigh(is_strict)
                before = self.strengths
                self.strengths = self._likelihood.best_strengths(self._weights(), before, steps=1)
                if stretch * np.abs(self.strengths - before).max(initial=0) < SETTLED_MOVE:
                    break

    def information(self) -> Floats:
        """By pair, how firmly its results hold the gap between its versions."""
        return self._weights() * self._likelihood.information(self.strengths)

    def variance(self, active: Indices) -> Floats:
        """By pair, the variance of its weighted wins about those of a long all-play-all.

        That has the misfit of all pairs in it too, so only a pair's weight beyond an even share
        adds any.
        """
        graph, weights, information = self._graph, self._weights(), self.information()
        share = graph.node_sums(information) / self._all_play_all(active)
        beyond = weights * self._games - np.minimum(share[graph.first], share[graph.second])
        # A pair that counts for less is taken to be that much noisier.
        luck = self._spread * weights / self._counted
        variance: Floats = information * (luck + self._misfit * np.maximum(beyond, 0))
        return variance

    def levels(self) -> Floats:
        """By pair, the share of its weight that misfit leaves."""
        return 1 / (1 + self._misfit * self._games)

    def surprises(self) -> list[Surprise]:
        graph = self._graph
        # A player's other bots lose weight with one that throws games, but are not reported.
        far = (self._surprise > REPORTED_SURPRISE) & (self._own_surprise > 1)
        columns = graph.ids[graph.first], graph.ids[graph.second], self._surprise, self._counted
        return list(map(Surprise, *(column[far].tolist() for column in columns)))

    def _weights(self) -> Floats:
        return self._counted / (1 + self._misfit * self._games)

    def _reweigh(self, is_strict: bool) -> None:
        surplus = self._likelihood.surplus(self.strengths)
        information = self._likelihood.information(self.strengths)
        luck = self._pair_weight * self._spread * information  # the pair's own, not its table's
        exposure = information * self._games  # to misfit
        # Four even games' worth of variance, as one upset in a lopsided pair is no great surprise.
        least = self._games / self._graph.games
        self._misfit = self._next_misfit(surplus, luck, exposure, least)

        excused = min(self._misfit, self._misfit_of(MOST_EXCUSED_ELO))
        variance = luck + least + excused * exposure
        self._own_surprise = np.abs(surplus) / np.sqrt(variance)
        level = self.levels()
        self._surprise, pull = self._rivals.pulls(
            level * surplus, level**2 * variance, level * information, self._stretch
        )
        excess = np.maximum(pull, 1)
        if is_strict:
            excess *= np.maximum(pull / FADING_PULL, 1) ** 2
            shift = self._rivals.shifts(surplus, information, level, self._stretch)
            excess = np.maximum(excess, shift)
        self._counted = 1 / excess

    def _next_misfit(self, surplus: Floats, luck: Floats, exposure: Floats, least: Floats) -> float:
        """The misfit at which the surpluses are as large as expected, by Fisher scoring."""
        graph, information = self._graph, self.information()
        fitted = np.count_nonzero(~graph.held)
        if len(surplus) <= fitted:  # with no circle of pairs, ratings can fit any results
            return 0.0
        # The strengths were fitted to these results, which keep only this share of variance.
        totals = graph.node_sums(information)
        leverage = information / totals[graph.first] + information / totals[graph.second]
        free = np.maximum(1 - leverage * fitted / leverage.sum(), 0)

        variance = luck + self._misfit * exposure
        telling = exposure / (variance + least)
        squares = np.minimum(surplus**2 / variance, MISFIT_CLIP**2 * free) / CLIPPED_SQUARE
        prior = 2 / self._misfit_of(LIKELY_MISFIT_ELO) ** 2
        change = (telling @ (squares - free) - prior * self._misfit) / (telling**2 @ free + prior)
        return max(self._misfit + float(change), 0)

    def _misfit_of(self, elo: float) -> float:
        """The misfit at which pairs of equals are off by this standard deviation."""
        return (elo / self._stretch / ELO_PER_LOGIT) ** 2 / 4

    def _all_play_all(self, active: Indices) -> Floats:
        """By node, the information from one game against each other active version."""
        if len(active) < 2:
            return np.ones(self._graph.size)
        field = np.sort(self.strengths[active])
        sample = field[np.linspace(0, len(field) - 1, min(len(field), FIELD_SAMPLE)).astype(int)]
        total: Floats = game_variance(self.strengths[:, None] - sample).mean(axis=1) * len(field)
        total[active] -= game_variance(np.zeros(1))  # itself
        return total.clip(min=1e-9)
