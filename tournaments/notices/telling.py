"""Making notices. Call these in the transaction that stores the news, so each is made once."""

from collections.abc import Iterable
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from tournaments.notices.models import Announcement, Kind, Notice
from tournaments.players.models import Player

# An author who is at work sees the verdict at once, and soon uploads again.
BOT_MAIL_WAITS = timedelta(minutes=10)
ROWS_AT_ONCE = 1000


def people_behind(owner_ids: Iterable[int]) -> QuerySet[Player]:
    """Who is told of what concerns these owners of bots."""
    return Player.objects.people().filter(pk__in=owner_ids)


def tell(
    people: QuerySet[Player],
    kind: Kind,
    topic: str,
    text: str,
    path: str,
    announcement: Announcement | None = None,
) -> None:
    """Give a notice to each of these people who has none on the topic."""
    now = timezone.now()
    mail_at = now + BOT_MAIL_WAITS if kind == Kind.BOT else now
    told = Notice.objects.filter(kind=kind, topic=topic).values("player")
    untold = people.filter(is_active=True).exclude(pk__in=told).order_by("pk")
    notices = [
        Notice(
            player_id=player_id,
            kind=kind,
            topic=topic,
            text=text,
            path=path,
            announcement=announcement,
            created_at=now,
            mail_at=mail_at if kind in (by_mail or ()) else None,
        )
        for player_id, by_mail in untold.values_list("pk", "subscription__kinds")
    ]
    Notice.objects.bulk_create(notices, ROWS_AT_ONCE, ignore_conflicts=True)


def tell_owner(owner_id: int, topic: str, text: str, path: str) -> None:
    """Tell of trouble with a bot, in place of any earlier notice on the topic."""
    withdraw(topic)
    tell(people_behind([owner_id]), Kind.BOT, topic, text, path)


def withdraw(topic: str) -> None:
    """Take back the notices of a trouble with a bot that is over."""
    Notice.objects.filter(kind=Kind.BOT, topic=topic).delete()
