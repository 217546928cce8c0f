"""Stored game records name their bots, as they were called on the day."""

from django.db.models import QuerySet
from msgspec.structs import replace

from tournaments.matches.models import Match, Records, Seat

MOST_LADDER_RECORDS_KEPT = 200


def rename_in_records(matches: QuerySet[Match]) -> None:
    """Repacking is slow, so outside tournaments older records go, as retention would take them."""
    stored = Records.objects.filter(match__in=matches).order_by("-pk")
    expendable = stored.filter(match__tournament=None)
    for newest_lost in expendable.values_list("pk", flat=True)[MOST_LADDER_RECORDS_KEPT:][:1]:
        expendable.filter(pk__lte=newest_lost).delete()
    for match_id in list(stored.values_list("pk", flat=True)):
        if records := Records.objects.filter(pk=match_id).first():
            _rename(records)


def _rename(records: Records) -> None:
    seats = Seat.with_held.filter(match=records.match_id).select_related("version__bot__owner")
    games = list(records.read())
    first_leg = next(game.bots or [] for game in games if game.leg == 0)
    names = {old: str(seat.version.bot) for old, seat in zip(first_leg, seats, strict=True)}
    records.write([replace(game, bots=[names[old] for old in game.bots or []]) for game in games])
    records.save()
