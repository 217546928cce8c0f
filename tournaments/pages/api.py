"""What the pages of a bot and of a match show, which draws on the ladders too."""

from datetime import datetime

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from ninja import Field, Router, Schema
from ninja.pagination import paginate

from tournaments.ladders import bot_report
from tournaments.ladders.models import Rating, Snapshot
from tournaments.ladders.outlook import note_waits
from tournaments.ladders.schemas import PLACES, RATED, SCORE, TO_RANK, FollowedMatchOut
from tournaments.matches.api import ONE as MATCH
from tournaments.matches.models import Match
from tournaments.matches.reading import find_match
from tournaments.players.authentication import ANYONE
from tournaments.submissions.api import BOT, BotOut, described_bots
from tournaments.submissions.lookups import find_bot
from tournaments.submissions.models import Bot
from tournaments.web.api_paging import ById

router = Router(tags=["bots"], auth=ANYONE)

ON_A_LADDER = BOT + "/ladders/{slug}"
MOST_RIVALS = 200


class RatingOut(Schema):
    ladder: str = Field(alias="ladder.slug")
    version: int = Field(alias="version.number")
    status: str = Field(description="ranked, provisional, paused, unranked or inactive.")
    rank: int | None
    best_rank: int | None = Field(description=PLACES)
    worst_rank: int | None
    rated: bool = Field(description=RATED)
    elo: float
    low: float
    high: float
    matches: int
    games: int
    score: float | None = Field(description=SCORE)
    fault_rate: float | None
    chance_better: float | None = Field(description="Than the last version that played.")
    seconds_to_rank: float | None = Field(description=TO_RANK)

    @staticmethod
    def resolve_rated(rating: Rating) -> bool:
        return not rating.unrated


class RatedBotOut(BotOut):
    ratings: list[RatingOut]
    past_ratings: list[RatingOut] = Field(description="Its last on each ladder that it has left.")

    @staticmethod
    def resolve_ratings(bot: Bot) -> list[Rating]:
        note_waits(ratings := [rating for rating in _ratings(bot) if rating.entered])
        return ratings

    @staticmethod
    def resolve_past_ratings(bot: Bot) -> list[Rating]:
        return [rating for rating in _ratings(bot) if not rating.entered]


class RivalOut(Schema):
    bot: str
    version: int = Field(alias="rival.version.number")
    games: int
    score: float
    adjusted: float = Field(description="The score with luck taken out, where it was measured.")
    expected: float = Field(description="The score that the two Elos predict.")

    @staticmethod
    def resolve_bot(rivalry: bot_report.Rivalry) -> str:
        return str(rivalry.rival.version.bot)


class PointOut(Schema):
    at: datetime
    version: int = Field(alias="number")
    elo: float
    margin: float = Field(description="Half the 95% interval.")
    ranked: bool


@router.get(BOT, response=RatedBotOut, summary="Read a bot's facts and ratings")
def bot(request: HttpRequest, game: str, owner: str, name: str) -> Bot:
    """The owner of a house bot is `house`."""
    return described_bots().get(pk=find_bot(game, owner, name).pk)


@router.get(f"{ON_A_LADDER}/rivals", response=list[RivalOut], summary="List its rivals")
def rivals(
    request: HttpRequest, game: str, owner: str, name: str, slug: str
) -> list[bot_report.Rivalry]:
    """Its results against the 200 versions that it has played most."""
    rating = _rating_on(slug, find_bot(game, owner, name))
    return bot_report.rivalries(rating, list(bot_report.pairs_of(rating)[:MOST_RIVALS]))


@router.get(f"{ON_A_LADDER}/history", response=list[PointOut], summary="List its Elo over time")
@paginate(ById)
def history(
    request: HttpRequest, game: str, owner: str, name: str, slug: str
) -> QuerySet[Snapshot]:
    bot = find_bot(game, owner, name)
    return Snapshot.objects.filter(bot=bot, ladder=_rating_on(slug, bot).ladder_id)


@router.get(MATCH, response=FollowedMatchOut, tags=["matches"], summary="Read a match's result")
def match(request: HttpRequest, match_id: int) -> Match:
    return find_match(match_id, request.user)


def _ratings(bot: Bot) -> list[Rating]:
    return [rating for rating in bot_report.ratings_of_bots([bot]) if not rating.disqualified]


def _rating_on(slug: str, bot: Bot) -> Rating:
    for rating in _ratings(bot):
        if rating.ladder.slug == slug:
            return rating
    raise Http404(f"{bot} has no rating on that ladder.")
