"""Fitting a ladder's ratings to all of its results at once."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from engine.rating.covariance import Covariance
from engine.rating.graph import Floats, Indices, Mask, PairGraph
from engine.rating.ranking import errors_for_a_rank, steady_errors
from engine.rating.scale import (
    ANCHOR_ELO,
    ELO_PER_LOGIT,
    LINKED_MARGIN,
    RANKED_ERROR,
    RANKED_GAMES,
    UNKNOWN_ERROR,
    Z_95,
    pair_weight,
)
from engine.rating.weighing import Surprise, WeighedFit


class Rating(NamedTuple):
    elo: float
    error: float  # the standard error against the rest of the field
    margin: float  # half the 95% interval against the anchor, whose own margin is 0
    provisional: bool


class Fit:
    """Every version's Elo, the wanted versions' ratings, and comparisons of any two versions."""

    def __init__(
        self,
        elos: dict[int, float],
        ratings: dict[int, Rating],
        graph: PairGraph,
        covariance: Covariance,
        surprises: list[Surprise],
        levels: Floats,
    ):
        self.elos = elos
        self.ratings = ratings
        self.surprises = surprises
        self._nodes = {version: node for node, version in enumerate(graph.ids.tolist())}
        self._group = graph.group
        self._covariance = covariance
        self._graph, self._levels = graph, levels

    def difference_error(self, a: int, b: int) -> float:
        """The standard error of a's Elo minus b's."""
        if a == b:
            return 0.0
        if not self._linked(a, b):
            return math.hypot(UNKNOWN_ERROR, UNKNOWN_ERROR)
        variance = self._covariance.of_difference(self._nodes[a], self._nodes[b])
        return ELO_PER_LOGIT * math.sqrt(variance)

    def chance_better(self, a: int, b: int) -> float:
        """The chance that a is truly the stronger."""
        return NormalDist().cdf(self._lead(a, b))

    def told_apart(self, a: int, b: int) -> bool:
        """Whether the 95% interval of their difference leaves out zero."""
        return abs(self._lead(a, b)) > Z_95

    def levels(self, version: int) -> dict[int, float]:
        """By rival that it has met, the share of their games' weight that misfit leaves."""
        graph, node = self._graph, self._nodes[version]
        met = (graph.first == node) | (graph.second == node)
        rivals = graph.ids[graph.first[met] + graph.second[met] - node]
        return dict(zip(rivals.tolist(), self._levels[met].tolist(), strict=True))

    def _lead(self, a: int, b: int) -> float:
        """By how many standard errors a leads b."""
        error = self.difference_error(a, b)
        return (self.elos[a] - self.elos[b]) / error if error and self._linked(a, b) else 0.0

    def _linked(self, a: int, b: int) -> bool:
        if a not in self._nodes or b not in self._nodes:
            return False
        return bool(self._group[self._nodes[a]] == self._group[self._nodes[b]])


def fit(
    rows: Iterable[Sequence[float]],
    *,
    table_size: int,
    anchor: int | None,
    wanted: Collection[int],
    owners: Mapping[int, int | None] | None = None,
    ranked: Collection[int] = (),
    stretch: float | None = None,
) -> Fit:
    """Fit a ladder's rows, each laid out as a PairTally, and rate the `wanted` (active) versions.

    `owners` has each version's player, or None for a house bot. A version that it leaves out is
    taken to be its player's only one. A version in `ranked` keeps its rank in a field that has
    grown crowded.

    A group of versions that no games link to the anchor is centred on the anchor's Elo. Its
    versions are provisional, unless the anchor is not wanted and they are the largest group.
    """
    graph = PairGraph(rows, wanted, anchor)
    stretch = stretch or 1
    nodes = np.flatnonzero(np.isin(graph.ids, list(wanted)))
    weighed = WeighedFit(graph, table_size, stretch, owners or {})
    strengths, information = stretch * weighed.strengths, weighed.information()
    covariance = Covariance(graph, information, stretch**2 * weighed.variance(nodes), nodes)

    anchored = np.isin(graph.group, graph.group[graph.ids == anchor])
    centres = (np.bincount(graph.group, strengths) / np.bincount(graph.group))[graph.group]
    elos = ANCHOR_ELO + ELO_PER_LOGIT * (strengths - np.where(anchored, 0, centres))

    has_anchor = anchor in wanted
    played = nodes[graph.node_sums(graph.games)[nodes] > 0]
    field = played[anchored[played]]
    if not has_anchor and not len(field):
        groups = graph.group[played]
        field = played[groups == np.bincount(groups, minlength=1).argmax()]
    errors, against_anchor = _errors(covariance, field, graph.node_sums(information))
    margins = Z_95 * np.where(anchored, against_anchor, errors)

    known_to = np.minimum(errors, margins / Z_95)
    linked = (Z_95 * known_to <= LINKED_MARGIN) | (not has_anchor)
    tested = pair_weight(table_size) * _games_against(graph, linked) >= RANKED_GAMES
    stays = (known_to <= RANKED_ERROR) & np.isin(graph.ids, list(ranked))
    provisional = graph.ids != anchor
    steady = steady_errors(known_to[field].tolist(), graph.node_sums(graph.games)[field].tolist())
    is_known = np.less_equal(steady, errors_for_a_rank(elos[field].tolist()))
    is_known &= known_to[field] <= RANKED_ERROR
    provisional[field] = ~(is_known | stays[field] | tested[field])

    columns = (column[nodes].tolist() for column in (elos, errors, margins, provisional))
    ratings = dict(zip(graph.ids[nodes].tolist(), map(Rating, *columns), strict=True))
    all_elos = dict(zip(graph.ids.tolist(), elos.tolist(), strict=True))
    return Fit(all_elos, ratings, graph, covariance, weighed.surprises(), weighed.levels())


def _errors(covariance: Covariance, field: Indices, information: Floats) -> tuple[Floats, Floats]:
    """Each node's standard error in Elo: against the other versions, and against the anchor."""
    weights = np.zeros_like(information)  # in the field's mean, where the well known count for more
    weights[field] = information[field] / information[field].sum()
    errors = np.full_like(information, UNKNOWN_ERROR)
    if len(field) > 1:  # the division takes each version out of the mean that it is set against
        spreads = np.sqrt(covariance.against_mean(weights)[field])
        errors[field] = ELO_PER_LOGIT * spreads / (1 - weights[field])
    else:
        errors[field] = ELO_PER_LOGIT / np.sqrt(information[field])
    return errors, ELO_PER_LOGIT * np.sqrt(covariance.against_held(weights))


def _games_against(graph: PairGraph, rivals: Mask) -> Floats:
    as_first = np.bincount(graph.first, graph.games * rivals[graph.second], graph.size)
    as_second = np.bincount(graph.second, graph.games * rivals[graph.first], graph.size)
    return (as_first + as_second).astype(float)
