"""What can be reviewed, and by whom: a game of a match, a person's game, or a version's games."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Exists, Max, OuterRef, Subquery
from django.http import Http404
from django.urls import reverse

from tournaments.games.known import known_game
from tournaments.games.models import KnownGame
from tournaments.jobs.models import JobStatus
from tournaments.matches.models import Match, MatchQuerySet, Records, Seat
from tournaments.matches.reading import find_match, find_records
from tournaments.players.models import Visitor
from tournaments.reviews.models import Review, ReviewQuerySet
from tournaments.spaces import rules
from tournaments.submissions.models import Bot, Version
from tournaments.tables.models import Table
from tournaments.teams import owners

SAMPLE_GAMES = 60  # whole deals at any table size
MOST_SAMPLE_GAMES = 4 * SAMPLE_GAMES
RECENT_MATCHES = 300  # of a version, from which its sample is taken
NOT_YOURS = "A review is for the owner of the bot."


def may_review(visitor: Visitor, bot: Bot) -> bool:
    return bot.is_managed_by(visitor) and rules.TAKE_PART.allows(visitor)


def sample_address(version: Version, seats: int | None) -> str:
    bot = version.bot
    address = [bot.game, bot.shown_owner, bot.name, version.number]
    return f"{reverse('review-version', args=address)}?seats={seats or ''}"


class Subject(ABC):
    game: str
    edition: int
    players: int

    @cached_property
    def known(self) -> KnownGame:
        return known_game(self.game)

    @property
    @abstractmethod
    def page(self) -> str:
        """The address at which its review is shown."""

    @abstractmethod
    def stored(self) -> ReviewQuerySet:
        """Its rows so far."""

    @abstractmethod
    def payers(self) -> set[int]:
        """The ids of the owners who are charged for it."""

    @abstractmethod
    def wanted(self) -> list[Review]:
        """All the rows that it should have. They need not be saved."""

    def _row(self, **fields: object) -> Review:
        return Review(game=self.game, game_edition=self.edition, players=self.players, **fields)

    def _row_of(self, seat: Seat, deal: int, leg: int, **fields: object) -> Review:
        return self._row(records_id=seat.match_id, seat=seat, deal=deal, leg=leg, **fields)


class MatchGame(Subject):
    """One game of a match, with the seats of the visitor's own bots."""

    def __init__(self, match: Match, visitor: Visitor, deal: int, leg: int) -> None:
        """The visitor must be one who may see this game."""
        seats = list(match.seats.all())
        self.game, self.edition, self.players = match.game, match.game_edition, len(seats)
        self.seats = [seat for seat in seats if may_review(visitor, seat.version.bot)]
        self.match_id, self.deal, self.leg = match.pk, deal, leg

    @classmethod
    def find(cls, visitor: Visitor, match_id: int, deal: int, leg: int) -> "MatchGame":
        match = find_match(match_id, visitor)
        found = cls(match, visitor, deal, leg)
        if not found.seats:
            raise PermissionDenied(NOT_YOURS)
        outcomes = find_records(match, visitor).read().outcomes()
        if not any((each.deal, each.leg) == (deal, leg) for each in outcomes):
            raise Http404(f"{match} has no such game.")
        return found

    @property
    def page(self) -> str:
        return reverse("replay", args=[self.match_id, self.deal, self.leg])

    @property
    def form(self) -> str:
        return reverse("review-game", args=[self.match_id, self.deal, self.leg])

    def stored(self) -> ReviewQuerySet:
        return Review.objects.filter(seat__in=self.seats, deal=self.deal, leg=self.leg)

    def payers(self) -> set[int]:
        return {seat.version.bot.owner_id for seat in self.seats}

    def wanted(self) -> list[Review]:
        return [
            self._row_of(seat, self.deal, self.leg, payer_id=seat.version.bot.owner_id)
            for seat in self.seats
        ]


class TableGame(Subject):
    """A person's finished game."""

    def __init__(self, table: Table) -> None:
        assert table.is_over
        self.game, self.edition, self.players = table.game, table.game_edition, table.players
        self.table = table

    @property
    def page(self) -> str:
        return self.table.get_absolute_url()

    @property
    def form(self) -> str:
        return reverse("review-table", args=[self.table.pk])

    def stored(self) -> ReviewQuerySet:
        return Review.objects.filter(table=self.table)

    def payers(self) -> set[int]:
        return {owners.owner_for(self.table.player).pk}

    def wanted(self) -> list[Review]:
        return [self._row(table=self.table, payer_id=min(self.payers()))]


class _Played(NamedTuple):
    """A version's seat in a match."""

    seat: int
    match: int
    players: int
    deals: int


class VersionGames(Subject):
    """A sample of a version's games at one table size, under today's rules."""

    def __init__(
        self, version: Version, visitor: Visitor, seats: int | None, games: int = SAMPLE_GAMES
    ) -> None:
        if not may_review(visitor, version.bot):
            raise PermissionDenied(NOT_YOURS)
        self.version, self.game, self.games = version, version.bot.game, games
        self.edition = self.known.edition
        self.players = seats or min(self.table_sizes or self.known.table_sizes, default=2)

    @property
    def page(self) -> str:
        return sample_address(self.version, self.players)

    @cached_property
    def table_sizes(self) -> list[int]:
        """Those at which it has games to review, or reviewed ones."""
        sampled = self._sample().order_by().values_list("players", flat=True).distinct()
        return sorted({*sampled, *(each.players for each in self._recent)})

    @property
    def games_played(self) -> int:
        """How many the sample can be taken from."""
        return (
            sum(each.deals for each in self._recent if each.players == self.players) * self.players
        )

    def stored(self) -> ReviewQuerySet:
        return self._sample().filter(players=self.players).defer("packed")

    def payers(self) -> set[int]:
        return {self.version.bot.owner_id}

    def wanted(self) -> list[Review]:
        """The sample so far and enough new games, so that to ask twice changes nothing."""
        rows = {row.key: row for row in self.stored()}
        new = (row for row in self._games_in_turn() if row.key not in rows)
        if wanted := [*rows.values(), *islice(new, max(self.games - len(rows), 0))]:
            return wanted
        raise ValidationError(f"{self.version} has no games at {self.players} seats to review.")

    def _games_in_turn(self) -> Iterator[Review]:
        """The first deal of each match, newest first, then the second, and so on."""
        recent = [each for each in self._recent if each.players == self.players]
        whose = {"payer_id": self.version.bot.owner_id, "sample_of": self.version}
        for deal in range(max((each.deals for each in recent), default=0)):
            for seat_id, match_id, _, deals in recent:
                for leg in range(self.players if deal < deals else 0):
                    yield self._row_of(Seat(pk=seat_id, match_id=match_id), deal, leg, **whose)

    def _sample(self) -> ReviewQuerySet:
        rows = Review.objects.filter(sample_of=self.version, game_edition=self.edition)
        return rows.filter(Exists(self._open_matches().filter(pk=OuterRef("records"))))

    @cached_property
    def _recent(self) -> list[_Played]:
        """Its newest matches that still have their records."""
        matches = self._open_matches().filter(Exists(Records.objects.filter(pk=OuterRef("pk"))))
        seats = matches.newest_seats().filter(version=self.version)
        rivals = Seat.with_held.filter(match=OuterRef("match")).order_by().values("match")
        size = Subquery(rivals.annotate(size=Max("number") + 1).values("size"))
        rows = seats.annotate(size=size).values_list("pk", "match", "size", "match__deals")
        return list(map(_Played._make, rows[:RECENT_MATCHES]))

    def _open_matches(self) -> MatchQuerySet:
        """The matches that may count: none that is held or void, or has secret games."""
        matches = Match.objects.filter(status=JobStatus.DONE, game_edition=self.edition, void=None)
        if self.version.bot.is_reference:  # only organisers get here, and they see all games
            return matches
        secret = Seat.with_held.filter(match=OuterRef("pk"), bot__watchable=False)
        return matches.filter(~Exists(secret))
