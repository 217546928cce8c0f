"""Making notices. Call these in the transaction that stores the news, so each is made once."""

from datetime import timedelta

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from tournaments.notices.models import Announcement, Kind, Notice
from tournaments.players.models import Player
from tournaments.spaces.current import current_space_id
from tournaments.teams.owners import people_behind

# An author who is at work sees the verdict at once, and soon uploads again.
BOT_MAIL_WAITS = timedelta(minutes=10)


@transaction.atomic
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
    of_topic = Notice.objects.filter(kind=kind, topic=topic)
    untold = people.filter(is_active=True).exclude(pk__in=of_topic.values("player"))
    if not untold.exists():
        return
    common = {"kind": kind.value, "topic": topic, "text": text, "path": path, "is_read": False}
    where = {"space_id": current_space_id(), "announcement_id": announcement and announcement.pk}
    _insert_for_each(untold, common | where | {"created_at": now})
    by_mail = of_topic.filter(created_at=now, player__subscription__kinds__icontains=kind.value)
    by_mail.update(mail_at=now + BOT_MAIL_WAITS if kind == Kind.BOT else now)


def _insert_for_each(people: QuerySet[Player], values: dict[str, object]) -> None:
    """Insert the rows in one statement. `bulk_create` can hold SQLite's write lock for seconds."""
    stored = {name: Notice._meta.get_field(name) for name in values}
    constants = [stored[name].get_db_prep_save(values[name], connection) for name in values]  # type: ignore[union-attr]
    ids, parameters = people.values("pk").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {Notice._meta.db_table} ({', '.join(values)}, player_id) "
            f"SELECT {'%s, ' * len(values)} people.* FROM ({ids}) people WHERE true "
            "ON CONFLICT DO NOTHING",
            [*constants, *parameters],
        )


def tell_owner(owner_id: int, topic: str, text: str, path: str) -> None:
    """Tell of trouble with a bot, in place of any earlier notice on the topic."""
    withdraw(topic)
    tell(people_behind([owner_id]), Kind.BOT, topic, text, path)


def withdraw(topic: str) -> None:
    """Take back the notices of a trouble with a bot that is over."""
    Notice.objects.filter(kind=Kind.BOT, topic=topic).delete()
