from datetime import datetime
from typing import Annotated

from django.core.exceptions import ValidationError
from django.db.models import Exists, Max, OuterRef, QuerySet
from django.http import Http404, HttpRequest, StreamingHttpResponse
from ninja import Field, Query, Router, Schema
from ninja.pagination import paginate

from tournaments.jobs.models import JobStatus
from tournaments.matches.models import Match, MatchQuerySet, Seat, SeatLog
from tournaments.matches.reading import download_many, download_records, find_match, logs_open_to
from tournaments.players.authentication import ANYONE
from tournaments.players.models import Visitor
from tournaments.players.names import split_bot_name
from tournaments.submissions.api import BOT
from tournaments.submissions.lookups import find_bot, require_open
from tournaments.submissions.models import Bot, Version
from tournaments.teams import owners
from tournaments.web.api_files import download
from tournaments.web.api_paging import LARGEST_ID, ById

router = Router(tags=["matches"])

ONE = "matches/{int:match_id}"
MANY_SEATS = 5000
MATCHES_PER_DOWNLOAD = 100


class MatchFilter(Schema):
    bot: str = Field("", description="owner/name, or house:name.")
    owner: str = Field("", description="Any bot of this player or team. Yours include your team's.")
    game: str = ""
    ladder: str = ""
    tournament: str = ""
    status: JobStatus = JobStatus.DONE
    faults: bool = Field(False, description="Only those in which `bot` or `owner` had a fault.")
    kept: bool = Field(False, description="Only those whose games are still kept.")


class ChosenMatches(Schema):
    match: list[Annotated[int, Field(ge=1, le=LARGEST_ID)]] = Field(
        min_length=1, max_length=MATCHES_PER_DOWNLOAD, description="Repeat it for each match."
    )


class SeatOut(Schema):
    bot: str
    version: int = Field(alias="version.number")
    score: float | None = Field(description="The mean game score, from 0 to 1.")
    adjusted: float | None = Field(
        description="The score with luck taken out, if it was measured. It can leave 0 to 1."
    )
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
    void: bool = Field(description="A correction has taken its result out of the ratings.")
    void_reason: str | None
    deals: int
    finished_at: datetime | None
    seats: list[SeatOut]
    page: str = Field(alias="get_absolute_url")

    @staticmethod
    def resolve_void(match: Match) -> bool:
        return match.void_reason is not None


class FaultOut(Schema):
    kind: str
    deal: int = Field(description="From 0, as in the game's record. So are `leg` and `at`.")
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


class FaultySeatOut(Schema):
    match: int = Field(alias="match_id")
    version: int = Field(alias="version.number")
    counts: dict[str, int] = Field(alias="faults")
    explained: list[FaultOut] = Field([], alias="log.faults", description="While the log is kept.")


@router.get("matches", response=list[MatchOut], auth=ANYONE, summary="List matches")
@paginate(ById, pass_parameter="page")
def matches(
    request: HttpRequest, wanted: Query[MatchFilter], **paging: ById.Input
) -> QuerySet[Match]:
    """Newest first, and by default the finished ones."""
    terms = {"game": wanted.game, "ladder__slug": wanted.ladder}
    terms |= {"tournament__slug": wanted.tournament}
    found = Match.objects.filter(**{key: value for key, value in terms.items() if value})
    if wanted.status == JobStatus.DONE:
        # Asked for "done", SQLite takes the queue's index, and then sorts nearly every match.
        found = found.exclude(status__in=[each for each in JobStatus if each != JobStatus.DONE])
    else:
        found = found.filter(status=wanted.status)
    if wanted.kept:
        found = found.filter(records__isnull=False)
    if wanted.bot or wanted.owner:
        seats, before = _chosen_seats(wanted, request.user), paging["page"].before
        found = _with_any_of(seats.filter(match__lt=before) if before else seats, found)
    elif wanted.faults:
        raise ValidationError("To list matches with faults, name a bot or an owner.")
    return found.for_listing()


def _with_any_of(seats: QuerySet[Seat], matches: MatchQuerySet) -> MatchQuerySet:
    """The matches that have any of these seats.

    A few seats are quickest to list first. With very many, a scan of the matches soon fills a page.
    """
    if not seats.order_by()[MANY_SEATS:].exists():
        return matches.filter(pk__in=seats.values("match"))
    last = seats.aggregate(last=Max("match"))["last"]
    return matches.filter(Exists(seats.filter(match=OuterRef("pk"))), pk__lte=last)


def _chosen_seats(wanted: MatchFilter, asker: Visitor) -> QuerySet[Seat]:
    seats = Seat.with_held.exclude(faults={}) if wanted.faults else Seat.with_held.all()
    bots = Bot.objects.filter(game=wanted.game) if wanted.game else Bot.objects.all()
    if wanted.owner and wanted.owner.lower() == asker.username.lower():
        bots = bots.filter(owner__in=owners.own_ids(asker))
    elif wanted.owner:
        bots = bots.named(wanted.owner)
    if wanted.bot:
        bots = bots.named(*split_bot_name(wanted.bot, owners.own_name(asker)))
        if not bots.exists():
            raise Http404(f"There is no bot {wanted.bot!r}{' in that game' * bool(wanted.game)}.")
    return seats.filter(version__in=Version.objects.filter(bot__in=bots))


@router.get(
    f"{ONE}/records",
    auth=ANYONE,
    summary="Download its games",
    openapi_extra=download("application/jsonl"),
)
def records(request: HttpRequest, match_id: int) -> StreamingHttpResponse:
    """One record a line, with the `annotations` of your own bots."""
    return download_records(find_match(match_id, request.user), request.user)


@router.get(
    "records",
    auth=ANYONE,
    summary="Download many matches' games",
    openapi_extra=download("application/jsonl"),
)
def many_records(request: HttpRequest, chosen: Query[ChosenMatches]) -> StreamingHttpResponse:
    """As for one match, and each line also has its `match` and that match's `finished_at`.

    A match is left out if its games are not kept, or not yours to see.
    """
    return download_many(chosen.match, request.user)


@router.get(f"{ONE}/logs", response=list[LogOut], summary="Read your bots' logs")
def logs(request: HttpRequest, match_id: int) -> list[SeatLog]:
    """The logs and explained faults of your own bots in the match."""
    return logs_open_to(request.user, find_match(match_id, request.user))


@router.get(f"{BOT}/faults", response=list[FaultySeatOut], tags=["bots"], summary="List its faults")
@paginate(ById)
def faults(
    request: HttpRequest, game: str, owner: str, name: str, version: int | None = None
) -> QuerySet[Seat]:
    """One item for each match in which it had any. For its owner, organisers and assistants."""
    bot = find_bot(game, owner, name)
    require_open(bot, request.user)
    versions = bot.versions.all() if version is None else bot.versions.filter(number=version)
    seats = Seat.objects.filter(version__in=versions).exclude(faults={})
    return seats.select_related("version", "log").defer("version__log", "log__text")
