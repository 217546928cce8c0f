"""All that is stored of a tournament: its tables with their results, and who has left."""

from collections.abc import Mapping
from enum import IntEnum, StrEnum
from typing import Self

import msgspec
from msgspec.structs import replace

from .results import Result
from .setup import Setup


class Rules(IntEnum):
    """An edition of the ranking rules. A tournament keeps the one that it started under."""

    FIRST = 1  # an entrant who withdraws is ranked like any other, and its results count for all
    SECOND = 2


class Stage(StrEnum):
    LEAGUE = "league"  # round robin, groups, Swiss or gauntlet
    KNOCKOUT = "knockout"


class Side(StrEnum):
    MAIN = "main"  # in double elimination, the winners' bracket and the grand finals
    LOSERS = "losers"
    THIRD_PLACE = "third-place"


class Kind(StrEnum):
    MATCH = "match"  # the only kind that is played
    BYE = "bye"  # there was nobody to beat
    WALKOVER = "walkover"  # those to beat are absent
    EMPTY = "empty"  # nobody is left


class TournamentTable(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One match, bye or walkover. Store it whole, and give it back with its `result` set."""

    key: str  # unique in the tournament, and the same for a table that replaces this one
    round: int  # from 1, across both stages
    name: str  # of the round, for people: "Round 3", "Semi-finals", "Losers' final"
    stage: Stage
    deal_key: str  # derive the match seed from it: tables that share it must get the same deals
    group: str = ""
    side: Side | None = None  # in a knockout
    entrants: tuple[int, ...] = ()  # the seeds who play, in the order of the result
    absent: tuple[int, ...] = ()  # due here, but withdrawn or disqualified
    house: tuple[int, ...] = ()  # gauntlet: the other seats, as indexes (from 0) of house bots
    advance: int = 0  # in a knockout, how many win here; 0 in a league
    result: Result | None = None

    @property
    def kind(self) -> Kind:
        if not self.entrants:
            return Kind.EMPTY
        if len(self.entrants) + len(self.house) > max(1, self.advance):
            return Kind.MATCH
        return Kind.WALKOVER if self.absent else Kind.BYE

    @property
    def done(self) -> bool:
        return self.result is not None or self.kind != Kind.MATCH

    def is_adjusted_in(self, setup: Setup) -> bool:
        """Whether luck is to be taken out of its result."""
        return setup.ranks_by_adjusted and self.stage == Stage.LEAGUE

    def as_played(self) -> Self:
        """The table with its luck left in."""
        if self.result and self.result.adjusted:
            return replace(self, result=replace(self.result, adjusted=None))
        return self


class Tournament(msgspec.Struct, frozen=True):
    """Everything that the functions of this package need. Raises SetupError if impossible.

    `withdrawn` and `disqualified` map a seed to the round in progress when it happened: the
    `Plan.round` of that moment.
    """

    setup: Setup
    entrants: int  # they are the seeds from 1, the best, to this number
    tables: tuple[TournamentTable, ...] = ()
    withdrawn: Mapping[int, int] = {}
    disqualified: Mapping[int, int] = {}
    rules: Rules = Rules.SECOND

    def __post_init__(self) -> None:
        self.setup.check(self.entrants)
        for table in self.tables:
            seats = len(table.entrants) + len(table.house)
            if table.result and len(table.result.halves) != seats:
                raise ValueError(f"The result of table {table.key} is not for {seats} seats.")

    @property
    def seeds(self) -> range:
        return range(1, self.entrants + 1)

    def through(self, round: int) -> Self:
        """The tournament as the public may see it while results after `round` are held back."""
        return replace(self, tables=tuple(table for table in self.tables if table.round <= round))

    def with_result(self, key: str, result: Result | None) -> Self:
        """The tournament with one table's result changed, to try a correction."""
        changed = (replace(t, result=result) if t.key == key else t for t in self.tables)
        return replace(self, tables=tuple(changed))

    def as_played(self) -> Self:
        """The tournament with the luck left in all its results."""
        return replace(self, tables=tuple(table.as_played() for table in self.tables))

    def plays_in(self, seed: int, round: int) -> bool:
        return seed not in self.disqualified and round < self.withdrawn.get(seed, round + 1)

    def stored_or_new(
        self, due: TournamentTable, stored: TournamentTable | None
    ) -> TournamentTable:
        """The stored table if it is still the match that is due, or else a new table."""
        present = tuple(seed for seed in due.entrants if self.plays_in(seed, due.round))
        if stored and stored.result:
            counted = set(stored.entrants).difference(self.disqualified)
            if set(present) <= counted <= set(due.entrants):
                return stored
        if present == due.entrants:
            return due
        absent = tuple(seed for seed in due.entrants if seed not in present)
        return replace(due, entrants=present, absent=absent)
