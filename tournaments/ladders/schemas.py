"""What the ladders' API takes and gives."""

from datetime import datetime

from ninja import Field, Schema

from tournaments.ladders.leaderboard import Entry
from tournaments.ladders.models import Disqualification, Ladder
from tournaments.ladders.outlook import Outlook
from tournaments.ladders.surprises import SurprisingPair
from tournaments.matches.api import MatchOut
from tournaments.matches.models import Match
from tournaments.players.sight import alias_beside
from tournaments.submissions.api import ALIAS

RATED = "If false, it has no Elo yet: `elo`, `low` and `high` are only where every version starts."
TO_RANK = "An estimate, for a player's provisional version on a ladder that is playing."
PLACES = "It and `worst_rank` are the likely range of places. Null without an Elo, or if paused."
SCORE = "The share of its games that it won, with luck left in. Null before its first."


class LadderIn(Schema):
    """Terms that are left out get the game's defaults."""

    slug: str
    game: str
    name: str = ""
    table_size: int | None = None
    deals: int | None = None
    move_ms: int | None = None
    reserve_ms: int | None = None
    memory_mb: int | None = None


class LadderOut(Schema):
    slug: str
    name: str
    game: str
    table_size: int
    deals: int
    move_ms: int
    reserve_ms: int
    memory_mb: int
    status: str
    game_edition: int = Field(description="It goes up when the game's rules change.")
    anchor: str = Field(description="The house bot that fixes its scale.")
    stopped: str = Field(alias="why_stopped", description="Why its game cannot be played, if so.")
    idle: bool = Field(alias="is_idle")
    closed_at: datetime | None
    counts_earlier_games: bool = Field(description="Its final was too short to stand alone.")
    seconds_left: float | None = Field(description="An estimate, while its final is being played.")

    @staticmethod
    def resolve_name(ladder: Ladder) -> str:
        return str(ladder)

    @staticmethod
    def resolve_seconds_left(ladder: Ladder) -> float | None:
        return Outlook().final_seconds(ladder)


class FinalForecastOut(Schema):
    likely_seconds: float


class FollowedMatchOut(MatchOut):
    seconds_left: float | None = Field(
        description="An estimate, until a challenge or a match that is being played ends."
    )

    @staticmethod
    def resolve_seconds_left(match: Match) -> float | None:
        return Outlook().match_seconds(match)


class EntryOut(Schema):
    rank: int | None
    bot: str
    version: int
    elo: float
    low: float
    high: float
    close_to_above: bool
    trend: float | None
    matches: int
    games: int
    fault_rate: float | None
    language: str
    status: str
    rated: bool = Field(description=RATED)
    seconds_to_rank: float | None = Field(description=TO_RANK)
    best_rank: int | None = Field(description=PLACES)
    worst_rank: int | None
    score: float | None = Field(description=SCORE)
    alias: str | None = Field(description=ALIAS)


def entry_out(entry: Entry) -> dict[str, object]:
    rating, version = entry.rating, entry.version
    return {
        "rank": entry.rank,
        "bot": str(version.bot),
        "version": version.number,
        "elo": rating.elo,
        "low": rating.low,
        "high": rating.high,
        "close_to_above": entry.close_to_above,
        "trend": entry.trend,
        "matches": rating.matches,
        "games": rating.games,
        "fault_rate": rating.fault_rate,
        "language": version.language,
        "status": rating.status,
        "rated": not rating.unrated,
        "seconds_to_rank": entry.seconds_to_rank,
        "best_rank": rating.best_rank,
        "worst_rank": rating.worst_rank,
        "score": rating.score,
        "alias": alias_beside(version.bot),
    }


class LeaderboardOut(Schema):
    ladder: LadderOut
    entries: list[EntryOut]


class SurpriseOut(Schema):
    bot: str = Field(description="It did better than expected.")
    version: int = Field(alias="gainer.version.number")
    rival: str
    rival_version: int = Field(alias="loser.version.number")
    games: int
    score: float = Field(description="The bot's, with luck taken out where that was measured.")
    expected: float = Field(description="The score that the two Elos predict.")
    errors: float = Field(description="How far these players are off, in standard errors.")
    counted: float = Field(description="The share of their usual weight that these games get.")

    @staticmethod
    def resolve_bot(pair: SurprisingPair) -> str:
        return str(pair.gainer.version.bot)

    @staticmethod
    def resolve_rival(pair: SurprisingPair) -> str:
        return str(pair.loser.version.bot)


class ReasonIn(Schema):
    reason: str


class DisqualificationIn(ReasonIn):
    """With a game and a bot's name, that bot of the player's; without, the player."""

    player: str
    game: str | None = None
    bot: str | None = None


class DisqualificationOut(Schema):
    id: int
    target: str
    reason: str
    created_at: datetime

    @staticmethod
    def resolve_target(disqualification: Disqualification) -> str:
        return str(disqualification)
