"""How well a version must be known to get a rank."""

from bisect import bisect
from collections.abc import Sequence

from engine.rating.scale import RANKED_ERROR

NEAR = 40.0  # Elo, within which a rival crowds a version
SMALL_FIELD = 32  # a smaller field is no more crowded than one of this size with the same rivals
CROWDING = 15.0  # more gives a class a better order, and later ranks: docs/rating-benchmarks.md
MOST_CROWDED = 0.35  # of the field


def errors_for_a_rank(elos: Sequence[float]) -> list[float]:
    """For each version of a field, the largest error at which it first gets a rank.

    The more of the field is near it, the more places an error costs. The cube root gives the
    fewest pairs in the wrong order for the games that are played.
    """
    in_order, rivals = sorted(elos), max(len(elos) - 1, SMALL_FIELD)
    near = (bisect(in_order, elo + NEAR) - bisect(in_order, elo - NEAR) - 1 for elo in elos)
    crowds = (min(count / rivals, MOST_CROWDED) for count in near)
    return [RANKED_ERROR / (1 + CROWDING * crowd) ** (1 / 3) for crowd in crowds]
