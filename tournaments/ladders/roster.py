"""Which versions are on a ladder: every active version of its game, until its final begins.

A reference bot's is there only if the organiser says so. A ladder whose rules the server no longer
has keeps the versions that it had.
"""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Exists, Max, OuterRef, QuerySet, Subquery, Sum
from django.utils import timezone

from engine.rating.scale import CONFIRMING_GAMES
from tournaments.jobs.models import JobStatus
from tournaments.jobs.queues import Queue
from tournaments.ladders.disqualified import is_disqualified
from tournaments.ladders.models import Ladder, Rating
from tournaments.matches.models import Match, Seat
from tournaments.players.names import HOUSE
from tournaments.spaces.current import everywhere, within
from tournaments.submissions.models import Version, VersionStatus

RECENTLY = timedelta(minutes=1)


@everywhere()
def enter_recent_versions() -> None:
    """Update the rosters of only those spaces in which a version has just become active.

    So an idle space costs nothing. Whatever retires a version takes it off its ladders itself.
    """
    recent = Version.objects.filter(activated_at__gt=timezone.now() - RECENTLY)
    if spaces := set(recent.values_list("bot__space", flat=True)):
        update_rosters(spaces)


@everywhere()
def update_rosters(spaces: Collection[int] | None = None) -> None:
    """Bring each ladder's versions up to date, in these spaces or by default in all.

    While none comes or goes, it makes two queries.
    """
    active = _wanted()
    ladders = Ladder.objects.before_final().filter(space__archived_at=None)
    if spaces is not None:
        active, ladders = active.filter(bot__space__in=spaces), ladders.filter(space__in=spaces)
    marks = active.values_list("bot__space", "bot__game").annotate(
        Count("pk"), Sum("pk"), Max("activated_at")
    )
    rosters = {(space, game): " ".join(map(str, mark)) for space, game, *mark in marks}
    changed = {
        pk: roster
        for pk, space, game, noted in ladders.values_list("pk", "space", "game", "roster")
        if noted != (roster := rosters.get((space, game), ""))
    }
    for ladder in ladders.filter(pk__in=changed).select_related("space"):
        with within(ladder.space):
            enter_new_versions(ladder)
            ladder.row.update(roster=changed[ladder.pk])


def enter_new_versions(ladder: Ladder) -> None:
    """Put new active versions on the ladder, each in place of its bot's last version."""
    active = _wanted().filter(bot__game=ladder.game)
    with transaction.atomic():
        ladder.lock()
        if ladder.in_final or not ladder.row.current().exists():
            return
        entered = ladder.ratings.filter(entered=True)
        left = entered.exclude(Exists(active.filter(pk=OuterRef("version"))))
        leaving = list(left.select_related("version"))
        new = active.exclude(Exists(entered.filter(version=OuterRef("pk"))))
        coming = dict(new.values_list("pk", "bot"))
        if not leaving and not coming:
            return
        _enter(ladder, coming, leaving)
        _retire(ladder, leaving)
        ladder.fix_anchor()
        ladder.revise()
    cancel_needless_matches(ladder)


def ratings_of(ladder: Ladder, version_ids: Collection[int]) -> dict[int, Rating]:
    """The ratings by version, creating any that is missing. The caller holds the ladder's lock."""
    ratings = ladder.ratings.filter(version__in=version_ids)
    if missing := set(version_ids) - {rating.version_id for rating in ratings}:
        _create_ratings(ladder, missing)
        apply_disqualifications(ladder)
        ratings = ratings.all()
    return {rating.version_id: rating for rating in ratings}


def apply_disqualifications(ladder: Ladder) -> None:
    """Mark the disqualified ratings.

    A copy under another name is marked along with its original.
    """
    versions = Version.objects.filter(is_disqualified(), bot__game=ladder.game)
    should_be = set(versions.values_list(_original(), flat=True))
    are = set(ladder.ratings.filter(disqualified=True).values_list("original", flat=True))
    for originals, disqualified in [(should_be - are, True), (are - should_be, False)]:
        changed = ladder.ratings.filter(original__in=originals)
        if changed.update(disqualified=disqualified):
            seats = Seat.objects.filter(version__in=changed.values("version"))
            ladder.rated.filter(match__in=seats.values("match")).update(stale=True)
            ladder.revise()


def cancel_needless_matches(ladder: Ladder) -> None:
    """Cancel the matches that wait for a version that no longer plays.

    Never under the ladder's lock: a worker locks its match first, and the ladder second.
    """
    waiting = ladder.matches.filter(queue=Queue.LADDERS, status=JobStatus.WAITING)
    playing = ladder.ratings.playing().filter(version=OuterRef("seats__version"))
    needless = list(waiting.filter(~Exists(playing)).values_list("pk", flat=True))
    Match.objects.filter(pk__in=needless, status=JobStatus.WAITING).cancel()


def _wanted() -> QuerySet[Version]:
    return Version.objects.filter(status=VersionStatus.ACTIVE, bot__on_ladders=True)


def _enter(ladder: Ladder, bot_by_version: dict[int, int], leaving: list[Rating]) -> None:
    replaced = {old.version.bot_id: old.pk if old.games else old.previous_id for old in leaving}
    ratings = ratings_of(ladder, bot_by_version)
    ladder.ratings.filter(version__in=bot_by_version).update(
        entered=True, chance_better=None, noted_at=None
    )
    for version_id, rating in ratings.items():
        previous = replaced.get(bot_by_version[version_id])
        if previous not in (None, rating.pk):
            ladder.ratings.filter(pk=rating.pk).update(previous=previous)


def _retire(ladder: Ladder, leaving: list[Rating]) -> None:
    """Take versions off the ladder.

    An author may come back to a version for its luck, so fresh games must then confirm it.
    """
    ladder.ratings.filter(pk__in=[rating.pk for rating in leaving]).update(entered=False)
    for rating in leaving:
        if rating.games and not rating.with_copies.filter(entered=True).exists():
            rating.with_copies.update(games_to_confirm=CONFIRMING_GAMES)


def _original() -> Subquery:
    """For a Version: the first in which its owner uploaded the same content."""
    same_content = Version.objects.filter(
        source=OuterRef("source"),
        bot__owner=OuterRef("bot__owner"),
        bot__game=OuterRef("bot__game"),
    )
    return Subquery(same_content.order_by("pk").values("pk")[:1])


def _create_ratings(ladder: Ladder, version_ids: Collection[int]) -> None:
    versions = Version.objects.filter(pk__in=version_ids)
    rows = versions.values_list("pk", _original(), "bot__owner__username", "bot__name")
    anchor = ladder.anchor_id()
    ratings = [
        Rating(
            ladder=ladder,
            version_id=version,
            original_id=anchor if (owner, name) == (HOUSE, ladder.anchor) else original,
        )
        for version, original, owner, name in rows
    ]
    known = ladder.ratings.filter(original__in=[rating.original_id for rating in ratings])
    standings = {rating.original_id: rating.standing() for rating in known}
    for rating in ratings:
        for name, value in standings.get(rating.original_id, {}).items():
            setattr(rating, name, value)
    Rating.objects.bulk_create(ratings)
