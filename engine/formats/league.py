"""The stage in which nobody is knocked out: round robin, groups, Swiss or gauntlet."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property

from msgspec.structs import replace

from . import round_robin, swiss
from .intervals import mean_score
from .records import Record, tally
from .same_rivals import left_too_early, with_rivals_weighed_equally
from .seating import snake
from .setup import Format
from .tables import Rules, Stage, Tournament, TournamentTable
from .tie_breaks import TieBreaks, tie_breaks


class League:
    """A tournament's league as its stored tables leave it. A plain knockout has an empty one."""

    def __init__(self, tournament: Tournament) -> None:
        self.setup = setup = tournament.setup
        dealt = snake(tournament.seeds, len(setup.group_names))
        self.groups = (
            dict(zip(setup.group_names, dealt, strict=True)) if setup.league_format else {}
        )
        stored = {table.key: table for table in tournament.tables if table.stage == Stage.LEAGUE}
        self.rounds_begun = max((table.round for table in stored.values()), default=0)
        if setup.format == Format.SWISS:
            due = [_as_paired(table) for table in stored.values()]
            self.rounds = setup.swiss_rounds(tournament.entrants)
        else:
            due = list(self._gauntlet() if setup.format == Format.GAUNTLET else self._round_robin())
            self.rounds = max((table.round for table in due), default=0)
        if setup.knockout_format:
            # Once the knockout is on, a disqualification must not redraw the whole of it.
            in_time = {s: r for s, r in tournament.disqualified.items() if r <= self.rounds}
            tournament = replace(tournament, disqualified=in_time)
        self.tournament = tournament
        self.tables = [tournament.stored_or_new(table, stored.get(table.key)) for table in due]

    def _round_robin(self) -> Iterator[TournamentTable]:
        for group, seeds in self.groups.items():
            rounds = round_robin.schedule(len(seeds), self.setup.table_size, self.setup.repeats)
            for round, tables in enumerate(rounds, 1):
                for number, table in enumerate(tables, 1):
                    yield _table(round, number, [seeds[index] for index in table], group)

    def _gauntlet(self) -> Iterator[TournamentTable]:
        for round, bot in enumerate([*range(self.setup.house_bots)] * self.setup.repeats, 1):
            house = (bot,) * (self.setup.table_size - 1)
            for seed in self.groups[""]:
                yield replace(_table(round, seed, [seed]), house=house, deal_key=f"round-{round}")

    @property
    def awaits_pairing(self) -> bool:
        return (
            self.setup.format == Format.SWISS
            and self.rounds_begun < self.rounds
            and all(table.done for table in self.tables)
        )

    def pair_next_round(self) -> list[TournamentTable]:
        round = self.rounds_begun + 1
        playing = {s: r for s, r in self.records.items() if self.tournament.plays_in(s, round)}
        tables = swiss.pair_round(playing, self.setup.table_size, round, self.rounds)
        return [_table(round, number, seeds) for number, seeds in enumerate(tables, 1)]

    @cached_property
    def leavers(self) -> set[int]:
        """The seeds who left during the league. They rank below all who stayed."""
        if self.tournament.rules == Rules.FIRST:
            return set()
        return {s for s in self.tournament.seeds if not self.tournament.plays_in(s, self.rounds)}

    @cached_property
    def void(self) -> set[int]:
        """The seeds whose results count for no other entrant."""
        void = set(self.tournament.disqualified)
        if self.setup.format == Format.ROUND_ROBIN:
            void |= self.leavers & left_too_early(self.tables, self.leavers)
        return void

    @cached_property
    def records(self) -> dict[int, Record]:
        begun = [table for table in self.tables if table.round <= self.rounds_begun]
        records = tally(self.tournament, begun, self.void)
        for seed in self._unevenly_matched():
            own = [table for table in begun if seed in table.entrants]
            records[seed] = with_rivals_weighed_equally(records[seed], seed, own, self.void)
        if withdrawn := self.void.difference(self.tournament.disqualified):
            as_played = tally(self.tournament, begun, self.tournament.disqualified)
            records |= {seed: as_played[seed] for seed in withdrawn}
        return records

    def _unevenly_matched(self) -> Iterator[int]:
        """The seeds left in a group with tables of three or more, where some results are void."""
        if self.setup.format == Format.ROUND_ROBIN and self.setup.table_size > 2:
            for seeds in self.groups.values():
                if self.void & self.leavers & set(seeds):
                    yield from (seed for seed in seeds if seed not in self.leavers)

    @cached_property
    def tie_breaks(self) -> dict[int, TieBreaks]:
        return tie_breaks(self.tournament, self.records, self.rounds_begun)

    def zeros(self, seed: int) -> int:
        """How many forfeits count as 0 in the entrant's mean score.

        Otherwise leaving early would pay.
        """
        return 0 if self.setup.ranks_by_points else self.records[seed].forfeits

    def merit(self, seed: int) -> tuple[Fraction | int, ...]:
        """What the league is ranked by; more is better."""
        record = self.records[seed]
        score = mean_score(record.samples, self.zeros(seed)) or 0
        stayed = seed not in self.leavers
        if self.setup.ranks_by_points:
            return stayed, record.points, *self.tie_breaks[seed], score
        return stayed, score, record.points, *self.tie_breaks[seed]

    def qualified(self, group: str) -> list[int] | None:
        """A group's qualifiers, best first; None while the group is still playing."""
        if self.rounds_begun < self.rounds:
            return None
        if not all(table.done for table in self.tables if table.group == group):
            return None
        staying = [s for s in self.groups[group] if self.tournament.plays_in(s, self.rounds)]
        return sorted(staying, key=lambda seed: (self.merit(seed), -seed), reverse=True)


def _table(round: int, number: int, seeds: Sequence[int], group: str = "") -> TournamentTable:
    key = f"round-{round}-{group}{number}"
    return TournamentTable(
        key=key,
        round=round,
        name=f"Round {round}",
        stage=Stage.LEAGUE,
        deal_key=key,
        group=group,
        entrants=tuple(seeds),
    )


def _as_paired(table: TournamentTable) -> TournamentTable:
    return replace(table, entrants=table.entrants + table.absent, absent=(), result=None)
