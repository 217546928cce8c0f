from datetime import datetime

from django.http import HttpRequest, HttpResponse
from ninja import Field, Router, Schema

from tournaments.jobs.models import JobStatus
from tournaments.matches.models import Match, Seat, SeatLog
from tournaments.matches.reading import download_records, find_match, logs_open_to
from tournaments.players.authentication import ANYONE

router = Router(tags=["matches"])


class SeatOut(Schema):
    bot: str
    version: int = Field(alias="version.number")
    score: float | None
    faults: dict[str, int]
    forfeits: int

    @staticmethod
    def resolve_bot(seat: Seat) -> str:
        return str(seat.version.bot)


class MatchOut(Schema):
    id: int
    game: str
    ladder: str | None = Field(None, alias="ladder.slug")
    tournament: str | None = Field(None, alias="tournament.slug")
    status: JobStatus
    deals: int
    finished_at: datetime | None
    seats: list[SeatOut]


class FaultOut(Schema):
    kind: str
    deal: int
    leg: int
    at: int
    explanation: str


class LogOut(Schema):
    bot: str
    text: str
    faults: list[FaultOut]

    @staticmethod
    def resolve_bot(log: SeatLog) -> str:
        return str(log.seat.version.bot)


@router.get("matches/{int:match_id}", response=MatchOut, auth=ANYONE)
def match(request: HttpRequest, match_id: int) -> Match:
    return find_match(match_id, request.user)


@router.get("matches/{int:match_id}/records", auth=ANYONE)
def records(request: HttpRequest, match_id: int) -> HttpResponse:
    """The match's game records, one JSON object a line."""
    return download_records(find_match(match_id, request.user))


@router.get("matches/{int:match_id}/logs", response=list[LogOut])
def logs(request: HttpRequest, match_id: int) -> list[SeatLog]:
    """The logs and explained faults of your own bots in the match."""
    return logs_open_to(request.user, find_match(match_id, request.user))
