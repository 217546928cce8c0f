"""A tournament as one visitor may see it. Pages, the API and exports all read it from here."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Count, Exists, F, Max, OuterRef, Q, QuerySet

from engine import formats
from tournaments.brackets.entry.lineup import Lineup, gather
from tournaments.brackets.models import Entrant, LogEntry, Seeding, Status, StoredTable, Tournament
from tournaments.brackets.reports.fixture import Fixture
from tournaments.brackets.running.state import house_rivals, seeded, state_of
from tournaments.jobs.models import JobStatus
from tournaments.ladders.outlook import Outlook
from tournaments.matches.models import Seat
from tournaments.players.models import Visitor
from tournaments.players.sight import current_sight
from tournaments.spaces import rules
from tournaments.submissions.models import Bot, Version


@dataclass(frozen=True)
class Row:
    standing: formats.Standing
    entrant: Entrant


class TournamentReport:
    def __init__(self, tournament: Tournament, visitor: Visitor, *, held: bool = False) -> None:
        """Leave out held results unless they are asked for, since a screen may be projected."""
        self.tournament = tournament
        self.visitor = visitor
        self.sight = current_sight()
        self.shows_marks = rules.SEE_MARKS.allows(visitor)
        self.shows_held = held and self.shows_marks and tournament.is_holding
        self.last_round = None if self.shows_held else tournament.shown_round
        self.status = Status(tournament.status) if self.shows_held else tournament.public_status

    def _tables(self) -> QuerySet[StoredTable]:
        tables = self.tournament.tables.all()
        return tables if self.last_round is None else tables.filter(round__lte=self.last_round)

    @cached_property
    def stamp(self) -> str:
        """A cheap value that changes whenever what is shown does. Held results do not change it."""
        if self.tournament.awaits_start or self.tournament.has_bands:
            return ""
        figures = self._tables().aggregate(
            tables=Count("pk"),
            newest=Max("pk"),
            results=Count("match"),
            newest_result=Max("match"),
            live=Max("attempt", filter=Q(attempt__status=JobStatus.RUNNING)),
        )
        left = self.tournament.entrants.aggregate(Count("withdrawn_in"), Count("disqualified_in"))
        parts = [self.status, self.last_round, self.corrections.count(), self.is_held_up]
        return "-".join(map(str, [*parts, self.sight.label, *figures.values(), *left.values()]))

    @cached_property
    def is_held_up(self) -> bool:
        return self._tables().filter(attempt__status=JobStatus.PARKED).exists()

    @cached_property
    def has_secret_games(self) -> bool:
        """Whether a reference bot has played here whose games the visitor may not see."""
        seats = Seat.with_held.filter(match__tournament=self.tournament, bot=OuterRef("pk"))
        hidden = Bot.objects.filter(Exists(seats), watchable=False)
        return any(not bot.shows_games_to(self.visitor) for bot in hidden)

    @cached_property
    def lineup(self) -> Lineup:
        return gather(self.tournament)

    @cached_property
    def entrants(self) -> list[Entrant]:
        """The entrants by seed. Before the start, those who would play."""
        return seeded(self.tournament) if self.tournament.started_at else self.lineup.entrants

    @property
    def shown_entrants(self) -> list[Entrant]:
        """Those whose results the visitor may see. A seed is a result too, as it follows Elo."""
        if self.tournament.has_bands and self.tournament.started_at and not self.shows_marks:
            return []  # they tell who was late, and which upload did better
        return list(filter(self._is_shown, self.entrants))

    def _is_shown(self, entrant: Entrant) -> bool:
        return self.sight.shows_results_of(entrant.bot.owner)

    @cached_property
    def rivals(self) -> list[Version]:
        return house_rivals(self.tournament)

    @property
    def has_seeds(self) -> bool:
        return bool(self.tournament.started_at) or self.tournament.seeding != Seeding.RANDOM

    @cached_property
    def _rows(self) -> list[StoredTable]:
        return list(self._tables().annotate(attempt_status=F("attempt__status")))

    @cached_property
    def state(self) -> formats.Tournament | None:
        """The tournament as engine.formats takes it.

        None while the entrants do not fit the set-up, and with bands, which have no rounds.
        """
        if self.tournament.has_bands:
            return None
        try:
            return state_of(self.tournament, self.entrants, self._rows)
        except formats.SetupError:
            return None

    @cached_property
    def _void_seeds(self) -> dict[formats.Stage, set[int]]:
        return formats.void_seeds(self.state) if self.state else {}

    @property
    def void_in_league(self) -> list[Entrant]:
        """The entrants whose results in the league count for no other entrant."""
        seeds = self._void_seeds.get(formats.Stage.LEAGUE, ())
        return list(filter(self._is_shown, (self.entrants[seed - 1] for seed in sorted(seeds))))

    @cached_property
    def fixtures(self) -> dict[str, Fixture]:
        names = [str(entrant) for entrant in self.entrants]
        if not self.state:
            return {}
        return {
            table.key: Fixture(
                table,
                [names[seed - 1] for seed in table.entrants]
                + [str(self.rivals[index].bot) for index in table.house],
                row.match_id or row.attempt_id,
                is_live=vars(row)["attempt_status"] == JobStatus.RUNNING,
                void_seeds=self._void_seeds[table.stage],
            )
            for row, table in zip(self._rows, self.state.tables, strict=True)
            if not self.sight.hides_results or not self._own_seeds.isdisjoint(table.entrants)
        }

    @cached_property
    def _own_seeds(self) -> set[int]:
        owners = (entrant.bot.owner_id for entrant in self.entrants)
        return {seed for seed, owner_id in enumerate(owners, 1) if owner_id in self.sight.own}

    @cached_property
    def matches(self) -> list[Fixture]:
        with_match = (fixture for fixture in self.fixtures.values() if fixture.match_id)
        return sorted(with_match, key=lambda fixture: fixture.table.round)

    @cached_property
    def standings(self) -> list[Row]:
        if not self.state or not self.tournament.started_at:
            return []
        return self._named(formats.standings(self.state))

    @cached_property
    def groups(self) -> dict[str, list[Row]]:
        if not self.state or not self.tournament.started_at:
            return {}
        groups = {
            name: self._named(rows) for name, rows in formats.group_tables(self.state).items()
        }
        return {name: rows for name, rows in groups.items() if rows or not self.sight.hides_results}

    @cached_property
    def places(self) -> list[formats.Place]:
        return formats.bracket(self.state) if self.state and not self.sight.hides_results else []

    @property
    def champions(self) -> list[Entrant]:
        if self.status != Status.FINISHED:
            return []
        return [r.entrant for r in self.standings if r.standing.status == formats.Status.CHAMPION]

    @cached_property
    def preview(self) -> formats.Preview:
        return formats.preview(self.tournament.setup, len(self.entrants))

    @cached_property
    def rounds(self) -> dict[int, list[Fixture]]:
        rounds = defaultdict(list)
        for fixture in self.fixtures.values():
            rounds[fixture.table.round].append(fixture)
        return dict(sorted(rounds.items()))

    @property
    def round(self) -> int:
        """The latest round that can be seen; 0 if none can."""
        return max(self.rounds, default=0)

    @property
    def is_in_league(self) -> bool:
        """Whether a league is being played or has decided it, rather than a knockout."""
        return bool(self.groups) and (not self.places or self.round < self.places[0].round)

    def round_name(self, round: int) -> str:
        return " and ".join(dict.fromkeys(one.table.name for one in self.rounds.get(round, [])))

    @property
    def played(self) -> int:
        return sum(table.result is not None for table in self._all_tables)

    @property
    def _all_tables(self) -> Sequence[formats.TournamentTable]:
        return self.state.tables if self.state else ()

    @property
    def expected(self) -> int:
        """How many matches there will be in all, as far as can be told from what is shown."""
        known = sum(table.kind == formats.Kind.MATCH for table in self._all_tables)
        if self.status == Status.FINISHED:
            return known
        latest = max((table.round for table in self._all_tables), default=0)
        later = (r for r in self.preview.rounds if r.round > latest and not r.optional)
        return known + sum(sum(round.matches.values()) for round in later)

    @cached_property
    def seconds_left(self) -> float | None:
        """An estimate. None while results are held back, as it would tell how they stand."""
        if self.status != Status.RUNNING or self.last_round is not None or self.is_held_up:
            return None
        return Outlook().tournament_seconds(self.tournament.pk)

    @property
    def corrections(self) -> QuerySet[LogEntry]:
        public = self.tournament.log.exclude(public_round=None)
        if self.sight.hides_results:
            naming_own = Q(pk__in=[])
            for seed in self._own_seeds:
                name = re.escape(str(self.entrants[seed - 1]))
                naming_own |= Q(text__regex=f"^([^:]*[ (])?{name}[ ).:]")  # before any reason
            public = public.filter(naming_own)
        if self.last_round is None:
            return public
        return public.filter(public_round__lte=self.last_round)

    @cached_property
    def faults(self) -> dict[int, Counter[int]]:
        """The number of faults, by version and then by match."""
        seats = Seat.with_held.filter(match__in=self._tables().values("match")).exclude(faults={})
        faults: defaultdict[int, Counter[int]] = defaultdict(Counter)
        for seat in seats:
            faults[seat.version_id][seat.match_id] += seat.fault_count
        return faults

    def _named(self, standings: list[formats.Standing]) -> list[Row]:
        rows = (Row(standing, self.entrants[standing.seed - 1]) for standing in standings)
        return [row for row in rows if self._is_shown(row.entrant)]
