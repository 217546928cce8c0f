"""What the ladders know of one bot. All of it comes from counters, never from matches."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from engine.rating.scale import expected_score
from tournaments.ladders.leaderboard import TIE
from tournaments.ladders.models import Pair, Rating
from tournaments.matches.models import Seat
from tournaments.submissions.models import Bot, Version


class Rivalry(NamedTuple):
    rival: Rating
    games: int
    score: float
    expected: float


def ratings_of_bot(bot: Bot) -> list[Rating]:
    """One for each ladder that it is on, with the `rank` that it has if it is ranked."""
    ahead = Rating.objects.ranked().filter(ladder=OuterRef("ladder"), elo__gt=OuterRef("elo") + TIE)
    count = ahead.values("ladder").annotate(count=Count("original", distinct=True)).values("count")
    ratings = Rating.objects.filter(version__bot=bot, entered=True).select_related(
        "ladder", "version", "previous__version", "original__bot__owner"
    )
    order = ["ladder__final_from", "ladder__table_size", "ladder"]
    return list(ratings.annotate(rank=Coalesce(Subquery(count), 0) + 1).order_by(*order))


def pausing_seats(bot: Bot, ratings: Sequence[Rating]) -> QuerySet[Seat]:
    """Its seat in the last match on each ladder that paused it."""
    matches = [rating.paused_by_id for rating in ratings if rating.paused_by_id]
    seats = Seat.objects.filter(match__in=matches, version__bot__owner=bot.owner_id)
    return seats.select_related("match__ladder")


def pairs_of(rating: Rating) -> QuerySet[Pair]:
    """The most played first."""
    here, own = Pair.objects.filter(ladder=rating.ladder_id).values("pk"), rating.original_id
    # Given a plain OR, SQLite reads every pair of the ladder.
    either = here.filter(first=own).union(here.filter(second=own), all=True)
    return Pair.objects.filter(pk__in=either).order_by("-games", "pk")


def rivalries(rating: Rating, pairs: Sequence[Pair]) -> list[Rivalry]:
    own = rating.original_id
    by_rival = {pair.first_id if pair.second_id == own else pair.second_id: pair for pair in pairs}
    found = Rating.objects.filter(ladder=rating.ladder_id, original__in=by_rival)
    # Of several copies, the one that is on the board comes last, and so names the rival.
    in_order = found.select_related("version__bot__owner").order_by("entered", "pk")
    rivals = {rival.original_id: rival for rival in in_order}
    results = []
    for original, pair in by_rival.items():
        firsts_score = pair.points / (2 * pair.games)
        score = firsts_score if pair.first_id == own else 1 - firsts_score
        rival = rivals[original]
        results.append(Rivalry(rival, pair.games, score, expected_score(rating.elo, rival.elo)))
    return results


def versions_of(bot: Bot, ladder_id: int | None) -> QuerySet[Version]:
    """Newest first, each with its `elo` and `matches` on the ladder, or None if it played none."""
    rating = Rating.objects.filter(ladder=ladder_id, version=OuterRef("pk"), matches__gt=0)
    versions = bot.versions.defer("log", "reason").order_by("-number")
    return versions.annotate(
        elo=Subquery(rating.values("elo")), matches=Subquery(rating.values("matches"))
    )
