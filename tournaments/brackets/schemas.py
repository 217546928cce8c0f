"""What the tournament API takes and gives."""

from datetime import datetime

from ninja import Field, Schema
from pydantic import ConfigDict

from engine import formats
from tournaments.brackets.models import Band, Entry, Seeding, Status


class Strict(Schema):
    """A schema that refuses unknown keys and invalid Unicode.

    A mistyped option must not be ignored.
    """

    model_config = ConfigDict(extra="forbid", str_max_length=10_000)


class BandIn(Strict):
    name: str
    mark: float
    rival: str = Field(description="A house or reference bot, such as house:greedy.")
    score: float = Field(description="The least mean score against it, from 0 to 1.")


class TournamentIn(Strict):
    name: str
    game: str
    slug: str | None = None
    description: str | None = None
    format: formats.Format | None = None
    table_size: int | None = None
    deals: int | None = None
    entrants: list[str] = Field([], description="Bot names, best seed first.")
    classes: list[str] = Field([], max_length=100, description="Names of classes to enter.")
    rounds: int | None = Field(None, description="Swiss.")
    repeats: int | None = None
    ranking: formats.Ranking | None = None
    qualifiers: int | None = None
    groups: int | None = None
    knockout: formats.Format | None = None
    advance: int | None = None
    third_place: bool | None = None
    house_bots: list[str] | None = Field(None, description="Gauntlet: names, such as greedy.")
    bands: list[BandIn] | None = Field(None, max_length=100, description="Gauntlet: lowest first.")
    late_days: int | None = None
    late_penalty: float | None = Field(None, description="Percent of the band's mark, a day.")
    place_in: str | None = Field(None, description="The slug of a tournament whose place counts.")
    place_mark: float | None = Field(None, description="The marks for first place there.")
    move_ms: int | None = None
    reserve_ms: int | None = None
    memory_mb: int | None = None
    seeding: Seeding | None = None
    entry: Entry | None = None
    entries_per_player: int | None = None
    rated: bool | None = None
    hold: bool | None = None
    time_zone: str | None = None
    deadline: datetime | None = None
    starts_at: datetime | None = None


class EntryIn(Strict):
    bot: str
    invitation: str | None = Field(None, description="The code at the end of the link.")


class AdditionsIn(Strict):
    entrants: list[str] = Field([], description="Bot names.")
    classes: list[str] = Field([], max_length=100, description="Names of classes.")
    everyone: bool = Field(False, description="Every player who has a bot.")
    house: bool = Field(False, description="The house bots.")


class ClassIn(Strict):
    name: str


class WithdrawalIn(Strict):
    bot: str


class ExtensionIn(Strict):
    player: str
    until: datetime


class CorrectionIn(Strict):
    reason: str = ""
    preview: bool = Field(False, description="Only say what it would change.")


class ReplayIn(CorrectionIn):
    match: int = Field(ge=0, lt=2**63)


class EntrantDisqualificationIn(CorrectionIn):
    bot: str


class EffectsOut(Schema):
    effects: list[str]


class SummaryOut(Schema):
    slug: str
    name: str
    game: str
    format: formats.Format
    table_size: int
    status: Status


class ListedOut(SummaryOut):
    status: Status = Field(alias="public_status")


class EntrantOut(Schema):
    seed: int | None
    bot: str
    version: int


class StandingOut(Schema):
    rank: int | None
    bot: str
    seed: int
    status: formats.Status
    group: str
    points: float | None
    buchholz: float | None
    sonneborn_berger: float | None
    score: float | None
    low: float | None
    high: float | None
    adjusted: float | None = Field(description="With luck taken out, if it ranks by that.")
    adjusted_low: float | None
    adjusted_high: float | None
    played: int
    won: int
    drawn: int
    lost: int
    byes: int
    walkovers: int


class TournamentMatchOut(Schema):
    id: int
    round: int
    name: str
    bots: list[str]
    scores: list[float] | None
    adjusted: list[float] | None = Field(description="With luck taken out, if those count.")
    void: bool = Field(description="It no longer counts, and has no scores.")
    not_counted: list[str] = Field(description="Those here whose results no longer count.")


class AbsenteeOut(Schema):
    player: str
    real_name: str
    bot: str | None
    note: str = Field(description="Why they do not play.")


class BandOut(Schema):
    name: str
    mark: float
    rival: str
    score: float

    @staticmethod
    def resolve_rival(band: Band) -> str:
        return str(band.rival)


class TournamentOut(SummaryOut):
    deals: int
    move_ms: int
    reserve_ms: int
    memory_mb: int
    rated: bool
    deadline: datetime | None
    starts_at: datetime | None
    bands: list[BandOut]
    late_days: int
    late_penalty: float
    place_in: str | None
    place_mark: float | None
    released_at: datetime | None = Field(description="When its marks were released.")
    holding: bool
    seconds_left: float | None = Field(description="An estimate, while it is being played.")
    seed_hash: str | None
    seed: str | None
    entrants: list[EntrantOut]
    standings: list[StandingOut]
    matches: list[TournamentMatchOut]
    invitation: str | None = Field(description="For staff.")
    classes: list[str] | None = Field(description="For staff: those that are entered.")
    absent: list[AbsenteeOut] | None = Field(description="For staff: entered, but not playing.")
    problems: list[str] | None = Field(description="For staff: what keeps it from going on.")


class CreatedOut(TournamentOut):
    ignored: list[str] = Field(description="Options that were sent, and that the format lacks.")


class ForecastOut(Schema):
    rounds: int = Field(alias="preview.most_rounds")
    least_matches: int = Field(alias="preview.least_matches")
    most_matches: int = Field(alias="preview.most_matches")
    likely_seconds: float
    worst_seconds: float


class LogEntryOut(Schema):
    created_at: datetime
    actor: str | None = Field(None, alias="actor.public_name")
    text: str
    effects: list[str]
