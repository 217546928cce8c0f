"""The lines of a downloaded tournament, other than its game records.

They tell all that happened in order, since a correction leaves earlier pairings standing that the
final results alone would not explain.
"""

from typing import Annotated, Self

import msgspec

from engine.formats import Setup, Standing, TournamentTable
from engine.luck.stored import MatchLuck


class Bot(msgspec.Struct, frozen=True):
    name: str
    version: int
    digest: str  # of its source


class Ranked(msgspec.Struct, frozen=True, omit_defaults=True):
    rank: int | None
    bot: str
    points: float | None
    score: float | None
    adjusted: float | None = None

    @classmethod
    def of(cls, standing: Standing, bot: str) -> Self:
        return cls(standing.rank, bot, standing.points, standing.score, standing.adjusted)


class Opening(msgspec.Struct, frozen=True, tag="tournament"):
    format: int  # the edition of the ranking rules, an engine.formats.Rules
    name: str
    game: str
    deals: Annotated[int, msgspec.Meta(ge=1)]
    setup: Setup
    seed: Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{64}\Z")]
    seed_hash: str
    entrants: list[Bot]  # by seed
    house: list[Bot]  # the rivals in a gauntlet
    game_digest: str = ""  # of the rules that it was played with; older downloads have none


class BandTerms(msgspec.Struct, frozen=True):
    name: str
    mark: float
    rival: int  # an index into the opening's `house`
    score: Annotated[float, msgspec.Meta(ge=0, le=1)]


class MarkingOpening(Opening, frozen=True, kw_only=True, tag="marking"):
    """Opens a gauntlet with bands. Its `entrants` are the uploads that were marked."""

    bands: list[BandTerms]


class Marked(msgspec.Struct, frozen=True, tag="marked"):
    """The band that the next of the entrants reached. Its matches follow it."""

    band: int | None  # an index into the opening's `bands`
    salt: str = ""


class Pairing(msgspec.Struct, frozen=True, tag="pairing"):
    """A plan that was applied."""

    round: int
    discard: list[str]
    new: list[TournamentTable]


class Played(msgspec.Struct, frozen=True, tag="match", omit_defaults=True):
    """The result of a match. Its game records follow it.

    A second one for the same table means that the match was played again.
    """

    id: int
    table: str
    scores: list[float]  # in the table's order
    luck: MatchLuck | None = None  # what was taken out, if the table's adjusted result counts


class Departure(msgspec.Struct, frozen=True, tag="departure"):
    entrant: int
    disqualified: bool  # or else withdrawn


class Ending(msgspec.Struct, frozen=True, tag="standings"):
    standings: list[Ranked]


Event = Pairing | Played | Departure
Line = Opening | MarkingOpening | Event | Marked | Ending


class _Tagged(msgspec.Struct):
    type: object = None


def type_of(line: str | bytes) -> object:
    """The line's `type`. None for a game record, and for a line that is no JSON object."""
    try:
        return msgspec.json.decode(line, type=_Tagged).type
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None


def is_opening(line: str | bytes) -> bool:
    return type_of(line) in [each.__struct_config__.tag for each in (Opening, MarkingOpening)]
