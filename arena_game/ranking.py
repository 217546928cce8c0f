"""Competition ranks."""

from collections.abc import Sequence


def competition_ranks(costs: Sequence[float]) -> list[int]:
    """Rank the lowest cost first. Equal costs share a rank and leave a gap: 1, 2, 2, 4."""
    return [1 + sum(other < cost for other in costs) for cost in costs]
