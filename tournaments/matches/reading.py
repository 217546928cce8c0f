"""What a visitor may see of a match."""

import gzip

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from tournaments.matches.models import Match, Records, SeatLog
from tournaments.players.models import Visitor


def find_match(match_id: int, visitor: Visitor) -> Match:
    """Staff can open a held match. Lists leave it out for them too, as they may be projected."""
    matches = Match.with_held.all() if visitor.is_staff else Match.objects.all()
    return get_object_or_404(matches.for_listing(), pk=match_id)


def logs_open_to(visitor: Visitor, match: Match) -> list[SeatLog]:
    seats = [seat for seat in match.seats.all() if seat.version.bot.is_open_to(visitor)]
    logs: QuerySet[SeatLog] = SeatLog.objects.select_related("seat__version__bot__owner")
    return list(logs.filter(seat__in=seats).order_by("seat__number"))


def download_records(match: Match) -> HttpResponse:
    records = get_object_or_404(Records, match=match)
    return HttpResponse(
        gzip.decompress(records.gzipped),
        content_type="application/jsonl",
        headers={"Content-Disposition": f'attachment; filename="match-{match.pk}.jsonl"'},
    )
