"""A ladder's active versions, best first, and those that have not played last."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import overload

from django.http import Http404

from tournaments.ladders.history import earlier_elo
from tournaments.ladders.models import Ladder, Rating
from tournaments.ladders.outlook import Outlook
from tournaments.ladders.placing import note_places
from tournaments.players.sight import current_sight
from tournaments.submissions.models import Bot, Version
from tournaments.submissions.searching import containing

MOST_SEARCH_WORDS = 5


@dataclass(frozen=True)
class Entry:
    rating: Rating
    trend: float | None  # its bot's gain in the last day
    outlook: Outlook = field(compare=False)

    @property
    def rank(self) -> int | None:
        return self.rating.rank

    @property
    def close_to_above(self) -> bool:
        return self.rating.close_to_above

    @property
    def version(self) -> Version:
        return self.rating.version

    @property
    def seconds_to_rank(self) -> float | None:
        return self.outlook.seconds_to_rank(self.rating)


class Leaderboard(Sequence[Entry]):
    """A ladder's entries.

    It is lazy, like a queryset: a slice loads its own rows, and the Elos of all, in two queries.
    """

    def __init__(self, ladder: Ladder, search: str):
        self._ladder = ladder
        ratings = ladder.ratings.active().filter(
            current_sight().results_filter("version__bot__owner")
        )
        words = re.findall(r"[^\s/:]+", search)[:MOST_SEARCH_WORDS]
        ratings = ratings.filter(
            containing(words, Bot.objects.filter(game=ladder.game), "version__bot")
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
        note_places(ratings)
        entries, outlook = [], Outlook()
        for rating in ratings:
            has_trend = rating.rank and rating.earlier is not None and not self._ladder.in_final
            trend = rating.elo - rating.earlier if has_trend else None
            entries.append(Entry(rating, trend, outlook))
        return entries


def leaderboard(ladder: Ladder, search: str = "") -> Leaderboard:
    return Leaderboard(ladder, search)


def find_ladder(slug: str) -> Ladder:
    ladders = {ladder.slug: ladder for ladder in Ladder.objects.all()}
    if slug not in ladders:
        raise Http404(f"There is no such ladder. Choose from: {', '.join(ladders)}.")
    return ladders[slug]
