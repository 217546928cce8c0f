"""Choosing the pairs that are worth a look."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

LEAST_SIMILARITY = 0.1
# For each entrant. A limit on the whole list would let one large group push out all others.
MOST_PARTNERS = 5


def closest_pairs(
    similarity: NDArray[np.float64], people: Sequence[frozenset[int]]
) -> list[tuple[int, int]]:
    """Each entrant with its closest partners. The rows and the first columns are the entrants."""
    pairs = {
        (min(row, column), max(row, column))
        for row in range(len(similarity))
        for column, _ in zip(_partners(row, similarity, people), range(MOST_PARTNERS), strict=False)
    }
    return sorted(pairs)


def _partners(
    row: int, similarity: NDArray[np.float64], people: Sequence[frozenset[int]]
) -> Iterator[int]:
    for column in np.argsort(-similarity[row], kind="stable").tolist():
        if similarity[row, column] < LEAST_SIMILARITY:
            return
        if people[row].isdisjoint(people[column]):
            yield column
