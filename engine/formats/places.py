"""The places of a knockout bracket, and where their seats come from."""

from enum import StrEnum

import msgspec

from .tables import Side, TournamentTable


class Origin(StrEnum):
    SEED = "seed"
    LEAGUE = "league"
    PLACE = "place"


class Seat(msgspec.Struct, frozen=True):
    """Who sits here: the `position`-th seed, or the `position`-th of a group or earlier place."""

    origin: Origin
    position: int  # from 1
    source: str = ""  # the group's name, or the place's key
    label: str = ""  # to show until it is decided: "Seed 3", "1st in group B", "Loser of match 4"
    decided: bool = False
    entrant: int | None = None  # None in a decided seat: nobody is left to take it


class Place(msgspec.Struct, frozen=True, kw_only=True):
    """One box of the bracket.

    Draw each side as its own grid. Boxes in one column are at least one row apart, and a box is
    level with the middle of those whose winners it seats. A seat whose `origin` is PLACE gets a
    connecting line from the place `source`; between sides its label is clearer than a line.
    """

    key: str  # that of its table
    number: int | None  # of the match, as labels cite it; None for a bye
    name: str
    round: int
    side: Side
    column: int  # from 0
    row: float  # from 0
    seats: tuple[Seat, ...]
    advance: int
    depth: int  # of two entrants who are out, the one who left at the greater depth ranks higher
    optional: bool = False  # the second final, which leaves the bracket once it is not needed
    table: TournamentTable | None = None  # once all seats are decided
    winners: tuple[int, ...] = ()  # once the table is done: the seeds who advance, best first


def ordinal(number: int) -> str:
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"
