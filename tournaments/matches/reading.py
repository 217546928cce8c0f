"""What a visitor may see of a match."""

from collections.abc import Iterable, Iterator
from itertools import chain

from django.core.exceptions import PermissionDenied
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.http import Http404, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from msgspec.structs import replace

from engine.records import GameRecord
from engine.referee.annotations import Annotations, annotated_lines, annotations_by_game
from engine.referee.seating import seated
from tournaments.jobs.queues import Queue
from tournaments.matches.models import Match, MatchQuerySet, Records, Seat, SeatLog
from tournaments.players.models import Visitor
from tournaments.spaces import rules
from tournaments.teams import owners
from tournaments.web.downloads import saved_as


class NotKeptError(Http404):
    """The match was played, but what is asked for has since been cleared away."""


def find_match(match_id: int, visitor: Visitor) -> Match:
    return get_object_or_404(_matches_open_to(visitor), pk=match_id)


def _matches_open_to(visitor: Visitor) -> MatchQuerySet:
    """The matches that the visitor can open.

    Those who see marks can open a held match. Lists, which may be projected, never have one.
    A match for marks stays held, and a pupil can open their own once its deals are no secret.
    So does a challenge that checks a band, whose deals never are.
    """
    matches = Match.with_held.all()
    if not rules.SEE_MARKS.allows(visitor):
        seats = Seat.with_held.filter(match=OuterRef("pk"))
        own = seats.filter(bot__owner__in=owners.own_ids(visitor))
        row = "match__tournament__participants__"  # it has the team that they were marked with
        marked = seats.filter(
            **{f"{row}player": visitor.pk}, bot__owner=Coalesce(f"{row}team", f"{row}player")
        )
        matches = matches.filter(
            Q(held=False)
            | Q(Exists(own), queue=Queue.CHALLENGES)
            | Q(Exists(marked), tournament__deals_shown_at__isnull=False)
        )
    return matches.for_listing()


def may_watch(visitor: Visitor, match: Match) -> bool:
    """Whether the visitor may see the match's moves, which a reference bot can keep secret."""
    return all(seat.version.bot.shows_games_to(visitor) for seat in match.seats.all())


def find_records(match: Match, visitor: Visitor) -> Records:
    if not may_watch(visitor, match):
        raise PermissionDenied("A reference bot played in this match, and its games are secret.")
    if records := Records.objects.filter(match=match).first():
        return records
    if match.tally is None:
        raise Http404(f"{match} has not been played, so it has no games.")
    raise NotKeptError(
        f"The games of match {match.pk} are no longer kept: the arena clears away old ones to "
        "save space. The result stands."
    )


def find_game(match: Match, visitor: Visitor, deal: int, leg: int) -> GameRecord:
    if record := find_records(match, visitor).read().game(deal, leg):
        [record] = with_shown_names([record], match.seats.all())
        return record
    raise Http404(f"{match} has no such game.")


def with_shown_names(records: Iterable[GameRecord], seats: Iterable[Seat]) -> Iterator[GameRecord]:
    """The records with the bots' names as the reader sees them now. Show no record without it."""
    names = [str(seat.version.bot) for seat in seats]
    return (replace(record, bots=seated(names, record)) for record in records)


def seats_open_to(visitor: Visitor, match: Match) -> list[Seat]:
    return [seat for seat in match.seats.all() if seat.version.bot.is_open_to(visitor)]


def logs_open_to(visitor: Visitor, match: Match) -> list[SeatLog]:
    """The logs that the visitor may read, unless empty.

    Notes and times are among the annotations. Of secret games there are only the faults, since a
    bot could print every move that it saw.
    """
    logs = _logs(visitor, match).select_related("seat__version__bot__owner").defer("moves")
    found = list(logs.order_by("seat__number"))
    if not may_watch(visitor, match):
        found = [SeatLog(seat=log.seat, faults=log.faults) for log in found]
    return [log for log in found if log.text or log.faults]


def logs_not_kept(visitor: Visitor, match: Match) -> list[Seat]:
    """The visitor's seats that had a log, and have it no longer."""
    kept = set(_logs(visitor, match).values_list("seat", flat=True))
    return [seat for seat in seats_open_to(visitor, match) if seat.logged and seat.pk not in kept]


def annotations_open_to(visitor: Visitor, match: Match) -> Annotations:
    logs = list(_logs(visitor, match))
    moves = chain.from_iterable(log.read_moves() for log in logs)
    return annotations_by_game(moves, chain.from_iterable(log.read_faults() for log in logs))


def download_records(match: Match, visitor: Visitor) -> StreamingHttpResponse:
    """A match's records as a file, with the `annotations` of the visitor's own bots."""
    records = with_shown_names(find_records(match, visitor).read(), match.seats.all())
    return StreamingHttpResponse(
        annotated_lines(records, annotations_open_to(visitor, match)),
        content_type="application/jsonl",
        headers=saved_as(f"match-{match.pk}.jsonl"),
    )


def download_many(match_ids: Iterable[int], visitor: Visitor) -> StreamingHttpResponse:
    """The records of those matches whose games are kept, and open to the visitor.

    Each line also says which match it is from, and when that finished.
    """

    def lines() -> Iterator[bytes]:
        for match in _matches_open_to(visitor).filter(pk__in=match_ids):
            try:
                stored = find_records(match, visitor)
            except (PermissionDenied, Http404):
                continue
            yield from annotated_lines(
                with_shown_names(stored.read(), match.seats.all()),
                annotations_open_to(visitor, match),
                match=match.pk,
                finished_at=DjangoJSONEncoder().default(match.finished_at),  # as a list gives it
            )

    return StreamingHttpResponse(lines(), content_type="application/jsonl")


def _logs(visitor: Visitor, match: Match) -> QuerySet[SeatLog]:
    return SeatLog.objects.filter(seat__in=seats_open_to(visitor, match))
