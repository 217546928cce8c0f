"""Renaming a deleted account's bots in stored game records."""

import time

from django.db.models import QuerySet

from tournaments.matches.models import Match, Records, Seat

SECONDS_AT_ONCE = 3.0  # repacking is slow, and a bot may have played many thousands of matches


def rename_in_records(matches: QuerySet[Match]) -> int | None:
    """Rename the bots, newest match first.

    If time runs out, return the id of the last match done.
    """
    deadline = time.monotonic() + SECONDS_AT_ONCE
    stored = Records.objects.filter(match__in=matches).order_by("-pk")
    for match_id in list(stored.values_list("pk", flat=True)):
        _rename(match_id)
        if time.monotonic() > deadline:
            return match_id
    return None


def _rename(match_id: int) -> None:
    """Rename the bots in one match.

    Retention may delete the row meanwhile, or another player's deletion rewrite it.
    """
    row = Records.objects.filter(pk=match_id)
    while records := row.first():
        seats = Seat.with_held.filter(match=match_id).select_related("version__bot__owner")
        names = [str(seat.version.bot) for seat in seats]
        if row.filter(packed=records.packed).update(packed=records.read().renamed(names).encode()):
            return
