"""How well a version must be known to get a rank."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import accumulate
from statistics import median

from engine.rating.scale import RANKED_ERROR

NEAR = 80.0  # Elo. A rival crowds a version the less the further it is, and from here not at all.
# A smaller field is no more crowded than one of this size with the same rivals. A larger number
# ranks small fields before thrown games can show.
SMALL_FIELD = 12
CROWDING = 23.0  # more gives a class a better order, and later ranks: docs/rating-benchmarks.md
MOST_CROWDED = 0.35  # of the field
ERRORS_OWN_LUCK = 1.15  # by this factor, either way, a measured error is often off


def errors_for_a_rank(elos: Sequence[float], doubts: Sequence[float] = ()) -> list[float]:
    """For each version of a field, the largest error at which it first gets a rank.

    The more of the field is near it, the more places an error costs. The cube root gives the
    fewest pairs in the wrong order for the games that are played.

    A forecast also gives `doubts`: how far each version's gaps to its rivals may yet move, as a
    standard deviation.
    """
    rivals = max(len(elos) - 1, SMALL_FIELD)
    counts = _rivals_near(elos, doubts or [0] * len(elos))
    crowds = (min(near / rivals, MOST_CROWDED) for near in counts)
    return [RANKED_ERROR / (1 + CROWDING * crowd) ** (1 / 3) for crowd in crowds]


def steady_errors(errors: Sequence[float], games: Sequence[float]) -> list[float]:
    """The errors by which a field's versions are ranked. Each must have played.

    Each is the error that is usual after so many games, as far as luck in measuring its own can
    explain the difference. So a rank comes when it is due, and not by a chance dip in the error.
    """
    both = list(zip(errors, games, strict=True))
    usual = median([error * count**0.5 for error, count in both] or [0])
    return [steadied(error, usual / count**0.5) for error, count in both]


def steadied(error: float, usual: float) -> float:
    return min(max(usual, error / ERRORS_OWN_LUCK), error * ERRORS_OWN_LUCK)


def _rivals_near(elos: Sequence[float], doubts: Sequence[float]) -> Iterator[float]:
    """Counted without a sharp edge, so that the goal hardly moves while ratings settle."""
    in_order = sorted(elos)
    sums = [0, *accumulate(in_order)]
    for elo, doubt in zip(elos, doubts, strict=True):
        # Doubt makes the triangle wider and lower. Its variance is a sixth of its reach squared.
        reach = (NEAR**2 + 6 * doubt**2) ** 0.5
        low, own, high = (bisect(in_order, elo + step) for step in (-reach, 0, reach))
        below = (own - low) * elo - (sums[own] - sums[low])
        above = sums[high] - sums[own] - (high - own) * elo
        yield (high - low - 1 - (below + above) / reach) * NEAR / reach
