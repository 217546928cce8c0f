"""Competition ranks."""

from collections.abc import Sequence


def competition_ranks(costs: Sequence[float]) -> list[int]:
    """Rank the lowest cost first. Equal costs share a rank and leave a gap: 1, 2, 2, 4."""
    order = sorted(costs)
    return [1 + order.index(cost) for cost in costs]
