from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from ninja import Field, Router, Schema, Status
from ninja.pagination import paginate

from tournaments.games.known import require_open
from tournaments.players.authentication import signed_in_player
from tournaments.spaces import rules
from tournaments.tables import opponents, playing
from tournaments.tables.models import Table
from tournaments.tables.views import download_record, own_table
from tournaments.teams import owners
from tournaments.web.api_files import download
from tournaments.web.api_paging import ById

router = Router(tags=["tables"])

ONE = "tables/{int:table_id}"


class TableIn(Schema):
    game: str
    bots: list[str] = Field(description="Each owner/name or house:name.")
    first: bool = Field(False, description="Take seat 0, rather than a seat by lot.")


class MoveIn(Schema):
    at: int = Field(description="The table's `moves` when you chose. If it has moved on, no harm.")
    action: str = Field(max_length=200)


class TableOut(Schema):
    id: int
    game: str
    seat: int
    names: list[str] = Field(description="By seat.")
    moves: int = Field(description="How many actions have been made.")
    rank: int | None = Field(description="Yours, once the game is over.")
    kept_until: datetime = Field(description="When it is deleted, unless a move is made first.")
    page: str = Field(alias="get_absolute_url")


class PositionOut(Schema):
    table: TableOut
    view: dict[str, Any] = Field(description="As a bot in your seat would be sent it.")
    events: list[dict[str, Any]] = Field(description="Every action so far, as you saw it.")
    legal: list[str] = Field(description="Empty unless it is your move.")
    problem: str


@router.get("tables", response=list[TableOut], summary="List your games against bots")
@paginate(ById)
def tables(request: HttpRequest) -> QuerySet[Table]:
    own = Table.objects.filter(player=signed_in_player(request))
    return own.with_opponents().defer("actions", "ending")


@router.post(
    "tables",
    response={201: PositionOut},
    auth=rules.TAKE_PART.api,
    summary="Start a game against bots",
)
def start(request: HttpRequest, asked: TableIn) -> Status[dict[str, object]]:
    require_open(asked.game)
    versions = opponents.find_opponents(asked.game, asked.bots, owners.own_name(request.user))
    table = playing.open_table(signed_in_player(request), asked.game, versions, asked.first)
    return Status(201, _position(table))


@router.get(ONE, response=PositionOut, summary="Read the position")
def position(request: HttpRequest, table_id: int) -> dict[str, object]:
    """Ask again until `legal` has actions, or `table.rank` is set."""
    return _position(own_table(request, table_id))


@router.post(f"{ONE}/moves", response=PositionOut, summary="Make a move")
def move(request: HttpRequest, table_id: int, chosen: MoveIn) -> dict[str, object]:
    table = own_table(request, table_id)
    playing.act(table, chosen.at, chosen.action)
    return _position(table)


@router.delete(ONE, response={204: None}, summary="Abandon an unfinished game")
def abandon(request: HttpRequest, table_id: int) -> Status[None]:
    playing.abandon(own_table(request, table_id, rank__isnull=True))
    return Status(204, None)


@router.get(
    f"{ONE}/record",
    summary="Download a finished game",
    openapi_extra=download("application/jsonl"),
)
def record(request: HttpRequest, table_id: int) -> HttpResponse:
    return download_record(own_table(request, table_id, rank__isnull=False))


def _position(table: Table) -> dict[str, object]:
    problem = playing.follow(table, since=table.moves + 1).problem
    state = table.state()
    return {
        "table": table,
        "view": state.view(table.seat),
        "events": state.events(table.seat),
        "legal": state.legal_actions() if state.seat == table.seat else [],
        "problem": problem,
    }
