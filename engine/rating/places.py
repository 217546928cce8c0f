"""The places on a leaderboard: each ranked version's rank, and everyone's likely range."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.rating.scale import Z_95

TIE = 0.001  # Elo


class Placed(NamedTuple):
    """What places a version that plays and has an Elo."""

    elo: float
    error: float
    margin: float  # 0 for the anchor
    is_ranked: bool


class Place(NamedTuple):
    rank: int | None  # none while it is provisional
    best: int
    worst: int


class Places:
    """The places in a field, in which copies of one program stand once.

    A version's range runs from just below all that are plainly better to just above all that are
    plainly worse. Plainly means that the 95% interval of the gap leaves out zero.
    """

    def __init__(self, field: ArrayLike):
        """The field has a `Placed`, or a row of its four numbers, for each version."""
        columns = np.asarray(field, float).reshape(-1, len(Placed._fields)).T
        self._elos, errors, self._margins, is_ranked = np.ascontiguousarray(columns)
        self._variances, self._is_ranked = errors**2, is_ranked > 0
        self._anchors = np.flatnonzero(self._margins == 0)

    def of(self, own: Placed) -> Place:
        """The place of one of the field.

        A provisional version takes a rank from those below it only once it is plainly better.
        """
        gaps = self._elos - own.elo
        if own.margin:
            margins = Z_95 * np.sqrt(self._variances + own.error**2) + TIE
            margins[self._anchors] = own.margin
        else:  # the others' own intervals are those of their gaps to the anchor
            margins = self._margins
        better, worse = gaps > margins, gaps < -margins
        ahead = _count(self._is_ranked & (gaps > TIE)) + _count(better & ~self._is_ranked)
        rank = ahead + 1 if own.is_ranked else None
        return Place(rank, _count(better) + 1, len(gaps) - _count(worse))


def _count(chosen: ArrayLike) -> int:
    return int(np.count_nonzero(chosen))
