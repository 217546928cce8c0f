"""Pairing one Swiss round."""

from collections import Counter
from collections.abc import Mapping
from itertools import combinations, groupby

import numpy as np
import rustworkx

from .lookahead import Pair, avoid_dead_end
from .records import POINT, Record
from .seating import Integers, even_tables, improve, members, table_count

LOOKAHEAD = 12  # up to this many entrants, search all the remaining rounds for a dead end


def pair_round(
    records: Mapping[int, Record], table_size: int, round: int, rounds: int
) -> list[tuple[int, ...]]:
    """Tables of seeds, the leaders' first. A table of one is the bye."""
    if len(records) <= table_size:
        return [tuple(sorted(records))]
    order = sorted(records, key=lambda seed: (-records[seed].points, seed))
    points = [records[seed].points for seed in order]
    index = {seed: position for position, seed in enumerate(order)}
    meetings = np.zeros((len(order), len(order)), dtype=np.int64)
    for seed in order:
        for outcomes in records[seed].outcomes:
            for rival in outcomes.keys() & index.keys():
                meetings[index[seed], index[rival]] += 1
    if table_size == 2:
        byes = [records[seed].byes for seed in order]
        tables = _pairs(points, meetings, byes, rounds - round)
    else:
        tables = _big_tables(points, meetings, table_size, perfect=(round - 1) * POINT)
    tables.sort(key=lambda table: (len(table) == 1, table))
    return [tuple(order[position] for position in table) for table in tables]


def _pairs(
    points: list[int], meetings: Integers, byes: list[int], rounds_after: int
) -> list[list[int]]:
    costs = _costs(points, meetings, byes)
    bye = len(points)
    nodes = bye + bye % 2
    ceiling = max(costs.values()) + 1
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(nodes))
    graph.add_edges_from([(one, other, ceiling - cost) for (one, other), cost in costs.items()])
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    best = frozenset((min(pair), max(pair)) for pair in matching)

    if nodes <= LOOKAHEAD:
        fresh = frozenset(pair for pair in costs if pair[1] == bye or not meetings[pair])
        best = avoid_dead_end(best, fresh, costs, rounds_after)
    return [[position for position in pair if position != bye] for pair in best]


def _costs(points: list[int], meetings: Integers, byes: list[int]) -> dict[Pair, int]:
    """The cost of each allowed pair of positions; one past the last position is the bye.

    A rematch outweighs all gaps in points, and a gap in points outweighs all misfits: within a
    score group the top half should meet the bottom half, and across groups neighbours should.
    """
    count = len(points)
    gap_weight = 4 * count**3
    rematch_weight = gap_weight * count * (points[0] - points[-1] + POINT) ** 2
    group_size = Counter(points)
    met = meetings.tolist()
    costs = {}
    for one, other in combinations(range(count), 2):
        gap = points[one] - points[other]
        misfit = 2 * (other - one) - (0 if gap else group_size[points[one]])
        costs[one, other] = met[one][other] * rematch_weight + gap**2 * gap_weight + misfit**2
    if count % 2:
        fewest = min(byes)
        for one in range(count):
            if byes[one] == fewest:
                gap = points[one] - points[-1] + POINT // 2
                costs[one, count] = (gap**2 + count - one) * gap_weight
    return costs


def _big_tables(
    points: list[int], meetings: Integers, table_size: int, perfect: int
) -> list[list[int]]:
    """Seat by points, then swap away rematches. Matching has no counterpart for bigger tables."""
    order: list[int] = []
    for _, level in groupby(range(len(points)), key=points.__getitem__):
        group = list(level)
        tables = table_count(len(group), table_size)
        order += [one for start in range(tables) for one in group[start::tables]]
    table_of = np.empty(len(points), dtype=np.int64)
    table_of[order] = even_tables(len(points), table_size)
    gaps = np.subtract.outer(points, points) ** 2
    rematch_weight = 2 * table_size * gaps.max() + 1
    # Those who have won every match stay together, or two might end level without having met.
    unbeaten = range(points.count(perfect))
    improve(table_of, meetings * rematch_weight + gaps, pinned=unbeaten)
    return members(table_of)
