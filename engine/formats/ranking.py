"""Standings, group tables and the cross table."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from .intervals import interval, mean_score
from .knockout import fill, progress
from .league import League
from .places import Place
from .records import POINT, Record, tally
from .rounds import all_tables
from .setup import Format
from .tables import Rules, Stage, Tournament

Merit = TypeVar("Merit", tuple[Fraction | int, ...], tuple[float, ...])


class Status(StrEnum):
    PLAYING = "playing"
    ELIMINATED = "eliminated"  # out, while others play on
    FINISHED = "finished"
    CHAMPION = "champion"  # shared only where a league's tie-breaks are all level
    WITHDRAWN = "withdrawn"
    DISQUALIFIED = "disqualified"


class Standing(msgspec.Struct, frozen=True, kw_only=True):
    seed: int
    rank: int | None  # equals share one (1, 2, 2, 4); None if disqualified
    status: Status
    group: str
    points: float | None  # of the league; None without one
    buchholz: float | None  # in Swiss
    sonneborn_berger: float | None  # in Swiss and round robin
    score: float | None  # mean game score, from 0 to 1; None before a first match
    low: float | None  # its 95% interval
    high: float | None
    adjusted: float | None  # the same three with luck taken out, if the tournament ranks by that
    adjusted_low: float | None
    adjusted_high: float | None
    played: int  # won + drawn + lost
    won: int  # first alone in a league match; advanced in a knockout match
    drawn: int  # shared first place in a league match
    lost: int
    byes: int
    walkovers: int


class Meeting(msgspec.Struct, frozen=True):
    """One cell of the cross table."""

    score: float  # the share of their games in which the entrant finished above the rival
    tables: tuple[str, ...]  # the keys of their matches
    adjusted: float | None = None  # the score with luck taken out, if the tournament ranks by that


class _Score(NamedTuple):
    mean: float | None = None
    low: float | None = None
    high: float | None = None


def standings(tournament: Tournament) -> list[Standing]:
    """Everyone, best first, at any moment. Those still in a knockout share first place.

    With two stages, qualifiers rank by the knockout and the rest by their rank in their group.
    Points and tie-breaks are the league's; score and match counts cover both stages.
    """
    return _Rankings(tournament).overall()


def group_tables(tournament: Tournament) -> dict[str, list[Standing]]:
    """The league's standings alone, by group: one named "" if undivided, none without a league."""
    rankings = _Rankings(tournament)
    return {
        group: rankings.rows(rankings.group_ranks[group], seeds, knockout={})
        for group, seeds in rankings.league.groups.items()
    }


def cross_table(tournament: Tournament) -> dict[tuple[int, int], Meeting]:
    """The league's meetings by (seed, rival's seed); in a gauntlet by (seed, house bot's index)."""
    if not tournament.setup.ranks_by_adjusted:
        return _meetings(tournament)
    adjusted = _meetings(tournament)
    return {
        pair: replace(meeting, adjusted=adjusted[pair].score)
        for pair, meeting in _meetings(tournament.as_played()).items()
    }


def _meetings(tournament: Tournament) -> dict[tuple[int, int], Meeting]:
    league = League(tournament)
    void = league.tournament.disqualified
    cells: defaultdict[tuple[int, int], dict[str, Fraction]] = defaultdict(dict)
    for table in sorted(league.tables, key=lambda table: table.round):
        if table.result is None:
            continue
        result = table.result.counted
        counted = {index: seed for index, seed in enumerate(table.entrants) if seed not in void}
        for index, seed in counted.items():
            if table.house:
                cells[seed, table.house[0]][table.key] = result.scores[index]
            for other, rival in counted.items():
                if other != index and (rival not in league.void or seed in league.void):
                    cells[seed, rival][table.key] = result.sample(index, [other]).mean
    return {
        pair: Meeting(float(sum(scores.values()) / len(scores)), tuple(scores))
        for pair, scores in cells.items()
    }


def void_seeds(tournament: Tournament) -> dict[Stage, set[int]]:
    """For each stage, the seeds whose results there count for no other entrant."""
    return {Stage.LEAGUE: League(tournament).void, Stage.KNOCKOUT: set(tournament.disqualified)}


class _Rankings:
    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        self.league = league = League(tournament)
        self.places = fill(tournament, league)
        self.tables = all_tables(league, self.places)
        self.finished = league.rounds_begun == league.rounds and all(t.done for t in self.tables)
        self.group_of = {seed: group for group, seeds in league.groups.items() for seed in seeds}
        self.group_ranks = {
            group: self._ranks({seed: league.merit(seed) for seed in seeds}, league.leavers)
            for group, seeds in league.groups.items()
        }
        merits: dict[int, tuple[float, ...]] = {
            seed: (-1, seed not in league.leavers, -rank)
            for ranks in self.group_ranks.values()
            for seed, rank in ranks.items()
        }
        self.still_in = set(tournament.seeds)
        if self.places and all(league.qualified(group) is not None for group in league.groups):
            merits |= progress(tournament, self.places)
            self.still_in = _waiting(self.places)
        self.won_the_final = self.places[-1].winners if self.places else ()
        self.ranks = self._ranks(merits, self._out_of_the_running())

    def _out_of_the_running(self) -> set[int]:
        if self.tournament.rules == Rules.FIRST:
            return set()
        running = self.still_in.difference(self.tournament.withdrawn).union(self.won_the_final)
        return set(self.tournament.seeds) - running

    def _ranks(self, merits: Mapping[int, Merit], never_first: Collection[int]) -> dict[int, int]:
        """Rank the entrants by merit. Rank 1 stays empty if all who could have won it have left."""
        ranked = [seed for seed in merits if seed not in self.tournament.disqualified]
        ranks: dict[int, int] = {}
        rank = 0
        for _, level in groupby(sorted(ranked, key=merits.__getitem__, reverse=True), merits.get):
            seeds = list(level)
            least = 2 if all(seed in never_first for seed in seeds) else 1
            rank = max(len(ranks) + 1, rank + 1, least)
            ranks |= dict.fromkeys(seeds, rank)
        return ranks

    def overall(self) -> list[Standing]:
        knockout = {}
        if self.places:
            tables = (place.table for place in self.places if place.table)
            knockout = tally(self.tournament, tables, self.tournament.disqualified)
        return self.rows(self.ranks, list(self.tournament.seeds), knockout)

    def rows(
        self, ranks: Mapping[int, int], seeds: list[int], knockout: Mapping[int, Record]
    ) -> list[Standing]:
        """The seeds' standings, from the league's records and any of the knockout."""
        order = sorted(seeds, key=lambda seed: (seed not in ranks, ranks.get(seed), seed))
        return [self._row(seed, ranks.get(seed), knockout.get(seed, Record())) for seed in order]

    @cached_property
    def _league_as_played(self) -> League:
        return League(self.tournament.as_played())

    def _score(self, seed: int, record: Record) -> _Score:
        zeros = self.league.zeros(seed)
        mean = mean_score(record.samples, zeros)
        low, high = interval(record.samples, zeros) if record.samples else (None, None)
        return _Score(None if mean is None else float(mean), low, high)

    def _row(self, seed: int, rank: int | None, knockout: Record) -> Standing:
        league = self.tournament.setup.league_format
        record = self.league.records[seed].plus(knockout)
        score, adjusted = self._score(seed, record), _Score()
        if self.tournament.setup.ranks_by_adjusted:
            as_played = self._league_as_played.records[seed].plus(knockout)
            score, adjusted = self._score(seed, as_played), score
        buchholz, sonneborn_berger = (parts / POINT for parts in self.league.tie_breaks[seed])
        return Standing(
            seed=seed,
            rank=rank,
            status=self._status(seed),
            group=self.group_of.get(seed, ""),
            points=record.points / POINT if league else None,
            buchholz=buchholz if league == Format.SWISS else None,
            sonneborn_berger=(
                sonneborn_berger if league in (Format.SWISS, Format.ROUND_ROBIN) else None
            ),
            score=score.mean,
            low=score.low,
            high=score.high,
            adjusted=adjusted.mean,
            adjusted_low=adjusted.low,
            adjusted_high=adjusted.high,
            played=len(record.samples),
            won=record.won,
            drawn=record.drawn,
            lost=record.lost,
            byes=record.byes,
            walkovers=record.walkovers,
        )

    def _status(self, seed: int) -> Status:
        if seed in self.tournament.disqualified:
            return Status.DISQUALIFIED
        # The winner of a final can still withdraw while third place is being decided.
        keeps_title = seed in self.won_the_final and self.tournament.rules > Rules.FIRST
        if seed in self.tournament.withdrawn and not keeps_title:
            return Status.WITHDRAWN
        if not self.finished:
            return Status.PLAYING if seed in self.still_in else Status.ELIMINATED
        won = seed in self.won_the_final if self.places else self.ranks[seed] == 1
        return Status.CHAMPION if won else Status.FINISHED


def _waiting(places: list[Place]) -> set[int]:
    """The seeds that have a match ahead of them, or have just won the final."""
    ahead = (place for place in places if not (place.table and place.table.done))
    seated = {seat.entrant for place in ahead for seat in place.seats if seat.entrant}
    return seated.union(places[-1].winners)
