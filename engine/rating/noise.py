"""Weighing each result by how much such results vary from deal to deal.

Noise is stated as a ratio: the variance that was measured, over that of as many independent games
which are won or lost outright. Paired deals bring it below 1, and taking luck out further still.
"""

from typing import NamedTuple

import numpy as np

from engine.rating.graph import Floats, Mask, PairGraph
from engine.rating.logistic import expit
from engine.rating.scale import pair_weight

# These three are variances of independent games, where 1 is four even games' worth. A ratio that
# rests on less is mostly borrowed: a pair's from its versions, and theirs from the ladder.
PAIR_BORROWS = 4.0
VERSION_BORROWS = 20.0
# Games that are assumed at the full variance, or a few deals that agreed would claim certainty.
ASSUMED = 1.0
# A version's weight stays within this multiple of the ladder's. One that has mostly met its twin
# shows no noise at all, but will against others.
MOST_WEIGHT = 1.5
PRIOR_GAMES = 20.0  # at the predicted score, beside a row's own, for the variance to expect of it


class Evidence(NamedTuple):
    """By edge, its results as the independent games that would tell as much."""

    games: Floats
    wins: Floats  # of its first version
    spread: Floats  # the variance of those wins, over that of as many independent games


def weigh_by_noise(graph: PairGraph, gaps: Floats, table_size: int, stretch: float) -> Evidence:
    """Put each pair's raw and adjusted results together. `gaps` are rough leads, by edge.

    A row's weight comes from all of its versions' results of its kind. Its own noise would be a
    poor guide, as a row that was lucky to have few upsets also shows little noise.
    """
    rows, weight = graph.rows, pair_weight(table_size)
    predicted = PRIOR_GAMES * expit(gaps)[graph.edge_of_row]
    score = (rows["points"].clip(0, 2 * rows["games"]) / 2 + predicted) / (
        rows["games"] + PRIOR_GAMES
    )
    noise, measured_games = _measured(rows, table_size)
    measured = weight**2 * noise / 4
    modelled = weight * measured_games * score * (1 - score)

    usual, own = np.ones_like(noise), np.ones_like(noise)
    for kind in rows["adjusted"] == 0, rows["adjusted"] != 0:
        usual[kind], own[kind] = _ratios(graph, kind, measured, modelled, table_size, stretch)
    games = weight * rows["games"] / usual
    edge_games = graph.edge_sums(games)
    return Evidence(
        edge_games,
        wins=graph.edge_sums(weight * rows["points"] / 2 / usual),
        spread=graph.edge_sums(games * own / usual) / edge_games,
    )


def _measured(rows: dict[str, Floats], table_size: int) -> tuple[Floats, Floats]:
    """By row, its noise within longer matches and between single deals, and the games it covers."""
    deals = rows["lone_deals"]
    squares = rows["lone_squares"] - rows["lone_leads"] ** 2 / np.maximum(deals, 1)
    noise = rows["noise"] + squares / (2 * table_size)
    return noise, rows["measured_games"] + np.maximum(deals - 1, 0) * table_size


def _ratios(
    graph: PairGraph,
    kind: Mask,
    measured: Floats,
    modelled: Floats,
    table_size: int,
    stretch: float,
) -> tuple[Floats, Floats]:
    """For the rows of one kind, the ratio that is usual for their versions, and their own."""
    # A game scored by points is taken to vary as in random play. The wider its bounds are for
    # that, the more games it takes to see its rare large results, so the more are assumed.
    assumed, assumed_noise = ASSUMED * stretch, ASSUMED / stretch
    ladder = (max(measured[kind].sum(), 0) + assumed_noise) / (modelled[kind].sum() + assumed)

    shown, seen = (graph.node_sums(graph.edge_sums(each * kind)) for each in (measured, modelled))
    by_version = (shown + VERSION_BORROWS * ladder) / (seen + VERSION_BORROWS) / ladder
    edges = graph.edge_of_row[kind]
    first, second = graph.first[edges], graph.second[edges]
    usual = ladder * np.maximum(by_version[first] * by_version[second], 1 / MOST_WEIGHT)

    # At a larger table a pair's noise is a covariance, which takes many more deals to measure.
    borrowed = PAIR_BORROWS * (table_size - 1) ** 2
    own = (measured[kind] + borrowed * usual) / (modelled[kind] + borrowed)
    least = assumed_noise / (np.minimum(seen[first], seen[second]) + assumed)
    return usual, np.maximum(own, np.minimum(least, usual))
