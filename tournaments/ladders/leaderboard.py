"""A ladder's active versions, best first, and those that have not played last."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, overload

from django.db.models import Count, Min, Q
from django.http import Http404

from engine.rating.scale import Z_95
from tournaments.ladders.history import earlier_elo
from tournaments.ladders.models import Ladder, Rating
from tournaments.ladders.outlook import Outlook
from tournaments.submissions.models import Version

TIE = 0.001  # Elo
MOST_SEARCH_WORDS = 5


@dataclass(frozen=True)
class Entry:
    rating: Rating
    rank: int | None  # none while provisional or paused
    close_to_above: bool  # it cannot be told apart from the one ranked just above it
    trend: float | None  # its bot's gain in the last day
    outlook: Outlook = field(compare=False)

    @property
    def version(self) -> Version:
        return self.rating.version

    @property
    def seconds_to_rank(self) -> float | None:
        return self.outlook.seconds_to_rank(self.rating)


class Leaderboard(Sequence[Entry]):
    """A ladder's entries.

    It is lazy, like a queryset: a slice loads its own rows in three queries.
    """

    def __init__(self, ladder: Ladder, search: str):
        self._ladder = ladder
        ratings = ladder.ratings.active()
        for word in re.findall(r"[^\s/:]+", search)[:MOST_SEARCH_WORDS]:
            ratings = ratings.filter(
                Q(version__bot__name__icontains=word)
                | Q(version__bot__owner__username__icontains=word)
            )
        self._ids = ratings.best_first().values_list("pk", flat=True)
        self._is_search = bool(search)

    def __len__(self) -> int:
        # A search reads every name, so its ids are fetched, and kept for the slice that follows.
        return len(self._ids) if self._is_search else self._ids.count()

    def __iter__(self) -> Iterator[Entry]:
        return iter(self[:])

    @overload
    def __getitem__(self, index: int) -> Entry: ...
    @overload
    def __getitem__(self, index: slice) -> list[Entry]: ...
    def __getitem__(self, index: int | slice) -> Entry | list[Entry]:
        if not isinstance(index, slice):
            return self[index : index + 1][0]
        # Cut first, so that the database looks up no trend for the rows that it only sorts.
        rows = self._ladder.ratings.filter(pk__in=self._ids[index])
        rows = rows.select_related("version__bot__owner").defer("version__log", "version__reason")
        ratings = list(rows.annotate(earlier=earlier_elo()).best_first())
        ranked = [rating.elo for rating in ratings if rating.ranked]
        places = _places(self._ladder, top=ranked[0], bottom=ranked[-1]) if ranked else {}
        entries, outlook = [], Outlook()
        for rating in ratings:
            rank, close = places.get(rating.original_id, (None, False))
            has_trend = rank and rating.earlier is not None and not self._ladder.in_final
            trend = rating.elo - rating.earlier if has_trend else None
            entries.append(Entry(rating, rank, close, trend, outlook))
        return entries


def leaderboard(ladder: Ladder, search: str = "") -> Leaderboard:
    return Leaderboard(ladder, search)


def find_ladder(slug: str) -> Ladder:
    ladders = {ladder.slug: ladder for ladder in Ladder.objects.all()}
    if slug not in ladders:
        raise Http404(f"There is no such ladder. Choose from: {', '.join(ladders)}.")
    return ladders[slug]


class _Ranked(NamedTuple):
    original: int
    elo: float
    error: float
    above: int | None
    gap_error: float


def _places(ladder: Ladder, top: float, bottom: float) -> dict[int, tuple[int, bool]]:
    """Each original's rank, and whether it is close to the one above. Copies share one place."""
    ranked = ladder.ratings.ranked()
    ahead = ranked.filter(elo__gt=top + TIE).aggregate(
        count=Count("original", distinct=True), nearest=Min("elo", default=top + TIE)
    )
    # Of those ahead, only the nearest are read, as the first here may be close to them.
    span = ranked.filter(elo__range=(bottom - TIE, ahead["nearest"])).order_by("-elo", "pk")
    rows = list(map(_Ranked._make, span.values_list(*_Ranked._fields)))
    unread = ahead["count"] - len({row.original for row in rows if row.elo > top + TIE})
    places: dict[int, tuple[int, bool]] = {}
    above = None
    for own in rows:
        if own.original in places:
            continue
        if above is None:
            places[own.original] = (unread + 1, False)
        elif above.elo - own.elo <= TIE:
            places[own.original] = (places[above.original][0], True)
        else:
            close = above.elo - own.elo <= Z_95 * _gap_error(above, own)
            places[own.original] = (unread + len(places) + 1, close)
        above = own
    return places


def _gap_error(a: _Ranked, b: _Ranked) -> float:
    """The standard error of the gap between two ratings.

    It comes from the last fit, unless they have become neighbours since.
    """
    if b.above == a.original:
        return b.gap_error
    return a.gap_error if a.above == b.original else math.hypot(a.error, b.error)
