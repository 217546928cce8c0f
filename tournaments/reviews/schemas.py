"""Every figure is in game score, from 0 to 1. Deals, legs and actions count from 0."""

from ninja import Field, Schema

from engine.review import Grade
from tournaments.reviews.reading import ReviewStatus
from tournaments.reviews.subjects import MOST_SAMPLE_GAMES, SAMPLE_GAMES


class SampleFilter(Schema):
    seats: int | None = Field(
        None, ge=1, le=99, description="The table size. By default, its smallest with games."
    )


class SummaryFilter(SampleFilter):
    kind: str = Field("", description="List only the `moves` of this kind.")


class SampleIn(SampleFilter):
    games: int = Field(
        SAMPLE_GAMES, ge=1, le=MOST_SAMPLE_GAMES, description="In all, with those it has already."
    )


class VerdictOut(Schema):
    at: int = Field(description="The index of the action in the record.")
    seat: int
    action: str
    best: str
    cost: float = Field(description="In game score, from 0 to 1. 0 unless it is a mistake.")
    kind: str | None = None
    grade: Grade | None = None
    options: list[tuple[str, float]] = Field(description="The best actions, with their chances.")


class MistakeOut(VerdictOut):
    match: int | None
    deal: int | None
    leg: int | None
    page: str = Field(description="This move in the replay.")


class FaultCostOut(Schema):
    at: int
    seat: int
    kind: str
    cost: float


class KindOut(Schema):
    kind: str
    count: int
    cost: float = Field(description="In an average game.")
    error: float | None = Field(description="The standard error of `cost`.")


class SummaryOut(Schema):
    games: int = Field(description="How many are reviewed.")
    choices: int
    score: float = Field(description="In an average game, as `luck` and `cost` are.")
    luck: float
    cost: float
    kinds: list[KindOut] = Field(description="Costliest first.")
    moves: list[MistakeOut] = Field(description="The costliest mistakes, at most 100.")


class SeatSummaryOut(SummaryOut):
    seat: int


class ProgressOut(Schema):
    status: ReviewStatus
    problem: str = Field(description="Why it is unavailable, or has failed.")
    page: str


class VersionReviewOut(SummaryOut, ProgressOut):
    seats: int
    waiting: int = Field(description="How many games are not yet reviewed.")


class GameReviewOut(ProgressOut):
    chances: list[list[float]] = Field([], description="By seat, at the start and after each move.")
    luck: list[list[float]] = Field([], description="Likewise: what chance has just added.")
    moves: list[VerdictOut] = Field([], description="Each choice of your seats, in order.")
    faults: list[FaultCostOut] = []
    summaries: list[SeatSummaryOut] = Field(description="One for each of your seats.")
