"""A bot's Elo over time, in few enough points to read them all for a page."""

from datetime import timedelta

from django.db import connection
from django.db.models import Expression, F, OuterRef, Q, Subquery
from django.db.models.functions import Abs, Coalesce
from django.utils import timezone

from tournaments.ladders.models import Ladder, Rating, Snapshot
from tournaments.ladders.writing import ROWS_AT_ONCE, update_ratings

# A version gets a point when its matches have grown by a fifth, as its interval then looks
# different, or when it has drifted and has had none for a while.
GROWTH = 1.2
DRIFT = 2.0  # Elo
QUIET = timedelta(hours=6)
MOST_POINTS = 400
TREND_SPAN = timedelta(days=1)


def take_snapshots(ladder: Ladder) -> None:
    now = timezone.now()
    played = ladder.ratings.active().filter(matches__gt=0)
    due = played.alias(drift=Abs(F("elo") - F("noted_elo"))).filter(
        Q(noted_at=None)
        | Q(matches__gte=F("noted_matches") * GROWTH)
        | Q(drift__gte=DRIFT, noted_at__lt=now - QUIET)
    )
    ratings = list(due.annotate(bot=F("version__bot"), number=F("version__number")))
    snapshots = [
        Snapshot(
            ladder=ladder,
            bot_id=rating.bot,
            number=rating.number,
            at=now,
            elo=rating.elo,
            margin=rating.margin,
            ranked=not rating.provisional,
        )
        for rating in ratings
    ]
    for start in range(0, len(snapshots), ROWS_AT_ONCE):  # each in a transaction of its own
        Snapshot.objects.bulk_create(snapshots[start : start + ROWS_AT_ONCE])
    moment = connection.ops.adapt_datetimefield_value(now)
    noted = [(rating.pk, rating.matches, rating.elo, moment) for rating in ratings]
    update_ratings(ladder, "id", ["noted_matches", "noted_elo", "noted_at"], noted)


def recent_points(rating: Rating) -> list[Snapshot]:
    """The chart's points for all versions of the rating's bot, oldest first, up to the present."""
    version = rating.version
    kept = Snapshot.objects.filter(ladder=rating.ladder_id, bot=version.bot_id)
    points = list(kept.order_by("-at")[:MOST_POINTS])[::-1]
    if rating.matches:
        at = rating.ladder.closed_at or timezone.now()
        present = {"elo": rating.elo, "margin": rating.margin, "ranked": not rating.provisional}
        points.append(Snapshot(number=version.number, at=at, **present))
    return points


def earlier_elo() -> Expression:
    """For a Rating: its bot's last ranked Elo of a day ago or more, or else its first."""
    points = Snapshot.objects.filter(
        ladder=OuterRef("ladder"), bot=OuterRef("version__bot"), ranked=True
    ).values("elo")
    old = points.filter(at__lte=timezone.now() - TREND_SPAN)
    return Coalesce(Subquery(old.order_by("-at")[:1]), Subquery(points.order_by("at")[:1]))
