"""The places on a leaderboard: each ranked version's rank, and everyone's likely range."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from engine.rating.scale import Z_95

TIE = 0.001  # Elo
ALIKE_ERRORS = 1.05  # versions whose errors are within this multiple are compared with all at once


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


class _Group(NamedTuple):
    error: float  # the largest of its versions'
    elos: list[float]  # in rising order


class Places:
    """The places in a field, in which copies of one program stand once.

    A version's range runs from just below all that are plainly better to just above all that are
    plainly worse. Plainly means that the 95% interval of the gap leaves out zero.
    """

    def __init__(self, field: Iterable[Placed]):
        self._field = field = sorted(field)
        self._anchors = [each for each in field if not each.margin]
        self._ranked = [each.elo for each in field if each.is_ranked]
        self._provisional = _grouped(each for each in field if not each.is_ranked)
        ranked = _grouped(each for each in field if each.is_ranked and each.margin)
        self._groups = self._provisional + ranked

    def of(self, own: Placed) -> Place:
        """The place of one of the field.

        A provisional version takes a rank from those below it only once it is plainly better.
        """
        if own.margin:
            better, worse = _plainly_apart(own, self._groups)
            passed_by, _ = _plainly_apart(own, self._provisional)
            better += sum(each.elo > own.elo + own.margin for each in self._anchors)
            worse += sum(each.elo < own.elo - own.margin for each in self._anchors)
        else:  # the others' own intervals are those of their gaps to the anchor
            above = [each for each in self._field if each.elo - each.margin > own.elo]
            better, passed_by = len(above), sum(not each.is_ranked for each in above)
            worse = sum(each.elo + each.margin < own.elo for each in self._field)
        ahead = len(self._ranked) - bisect_right(self._ranked, own.elo + TIE)
        rank = ahead + passed_by + 1 if own.is_ranked else None
        return Place(rank, better + 1, len(self._field) - worse)


def _grouped(versions: Iterable[Placed]) -> list[_Group]:
    """Versions by their error, so that a field of thousands takes a few searches and no scan."""
    alike = defaultdict(list)
    for each in versions:
        alike[round(math.log(max(each.error, TIE), ALIKE_ERRORS))].append(each)
    return [
        _Group(max(each.error for each in group), [each.elo for each in group])
        for group in alike.values()
    ]


def _plainly_apart(own: Placed, groups: Iterable[_Group]) -> tuple[int, int]:
    """How many of these are plainly better, and how many plainly worse."""
    better = worse = 0
    for error, elos in groups:
        margin = Z_95 * math.hypot(own.error, error) + TIE
        better += len(elos) - bisect_right(elos, own.elo + margin)
        worse += bisect_left(elos, own.elo - margin)
    return better, worse
