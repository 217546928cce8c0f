from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Router, Schema

from tournaments.ladders.leaderboard import Entry, find_ladder, leaderboard
from tournaments.ladders.models import Ladder
from tournaments.players.authentication import ANYONE

router = Router(tags=["ladders"], auth=ANYONE)


class LadderOut(Schema):
    slug: str
    game: str
    table_size: int
    deals: int
    move_ms: int
    reserve_ms: int
    memory_mb: int


class EntryOut(Schema):
    rank: int | None
    bot: str
    version: int = Field(alias="rating.version.number")
    elo: float = Field(alias="rating.elo")
    low: float = Field(alias="rating.low")
    high: float = Field(alias="rating.high")
    matches: int = Field(alias="rating.matches")

    @staticmethod
    def resolve_bot(entry: Entry) -> str:
        return str(entry.rating.version.bot)


class LeaderboardOut(Schema):
    ladder: LadderOut
    entries: list[EntryOut]


@router.get("ladders", response=list[LadderOut])
def ladders(request: HttpRequest) -> QuerySet[Ladder]:
    return Ladder.objects.all()


@router.get("ladders/{slug}", response=LeaderboardOut)
def ladder(request: HttpRequest, slug: str) -> dict[str, object]:
    """The leaderboard, best first. A provisional version has no rank."""
    ladder = find_ladder(slug)
    return {"ladder": ladder, "entries": leaderboard(ladder)}
