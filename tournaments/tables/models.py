from datetime import datetime, timedelta
from functools import cached_property
from typing import ClassVar, Self

import msgspec
from django.conf import settings
from django.db import models
from django.db.models.functions import Now
from django.utils import timezone
from msgspec.structs import replace

from arena_game import GAMES, Game, IllegalActionError, State
from engine.records import FaultMark, GameRecord
from engine.referee import live
from engine.scoring import rank_faults_last
from tournaments.games.known import UnavailableError, rules_of
from tournaments.games.models import OfAnEdition
from tournaments.jobs.models import Job, JobQuerySet
from tournaments.matches.models import new_seed
from tournaments.players.models import Player
from tournaments.spaces.scoping import InASpace, SpaceManager
from tournaments.submissions.models import Version

OPEN_TIME = timedelta(minutes=3)


class PlayedTables(JobQuerySet["Table"]):
    def unfinished(self) -> Self:
        return self.filter(rank=None)

    def open(self) -> Self:
        """Those at which someone is playing now."""
        return self.unfinished().filter(moved_at__gt=Now() - OPEN_TIME)

    def with_opponents(self) -> Self:
        opponents = Opponent.objects.select_related("version__bot__owner")
        brief = opponents.defer("version__log", "version__reason")
        return self.prefetch_related(models.Prefetch("opponents", brief))


class Table(Job, OfAnEdition):
    """One unrated game of a person against bots. Its seed and actions are the whole game.

    In its job, a worker holds the bots for a while. So a table is "done" whenever it
    needs no worker, and waits again when the bots are next to move.
    """

    VERSIONS = "opponents__version"

    player = models.ForeignKey(Player, models.CASCADE, related_name="tables")
    players = models.PositiveSmallIntegerField()
    seat = models.PositiveSmallIntegerField(help_text="The person's.")
    seed = models.CharField(max_length=64, default=new_seed, editable=False)
    actions = models.JSONField(default=list, editable=False)
    faults = models.JSONField(default=list, editable=False)
    moves = models.PositiveIntegerField(default=0, help_text="How many actions.")
    moved_at = models.DateTimeField(db_default=Now(), db_index=True)
    rank = models.PositiveSmallIntegerField(null=True, help_text="The person's, at the end.")
    ending = models.JSONField(null=True, editable=False, help_text="Its record, without names.")

    objects: ClassVar = SpaceManager.from_queryset(PlayedTables)()

    class Meta(Job.Meta):
        pass

    def __str__(self) -> str:
        return f"Table {self.pk}"

    def get_absolute_url(self) -> str:
        return self.reverse("table", self.pk)

    @property
    def row(self) -> PlayedTables:
        return Table.objects.filter(pk=self.pk)

    @property
    def is_over(self) -> bool:
        return self.rank is not None

    @property
    def points(self) -> float | None:
        """The person's at the end, if the game is installed and points decide it."""
        if not (self.ending and self.game in GAMES and GAMES[self.game].points):
            return None
        scores: list[float] | None = self.ending.get("scores")
        return scores[self.seat] if scores else None

    @property
    def kept_until(self) -> datetime:
        return self.moved_at + timedelta(days=settings.RETENTION_DAYS)

    def names(self) -> list[str]:
        """By seat."""
        names = [str(opponent) for opponent in self.opponents.all()]
        names.insert(self.seat, self.player.username)
        return names

    @cached_property
    def rules(self) -> Game:
        """Those that it began under. Raises UnavailableError if they are gone."""
        return rules_of(self.game, self.game_edition, self.players)

    def state(self, moves: int | None = None) -> State:
        """After this many actions; by default, all. Raises UnavailableError as `rules` does."""
        state = live.deal(self.rules, self.players, bytes.fromhex(self.seed))
        try:
            for action in self.actions[:moves]:
                state.apply(action)
        except IllegalActionError:  # a change too rare to show in the sample games
            raise UnavailableError(f"The rules of {self.rules.title} have changed.") from None
        return state

    def bots_to_move(self, state: State) -> bool:
        return not state.over and state.seat != self.seat

    def fault_marks(self) -> list[FaultMark]:
        return msgspec.convert(self.faults, list[FaultMark])

    def record(self) -> GameRecord:
        """It holds every hidden card, so it waits for the end."""
        assert self.is_over
        if self.ending:
            record = msgspec.convert(self.ending, GameRecord)
        else:  # an earlier release stored none
            record = GameRecord.of(self.rules, self.state())
        return replace(record, bots=self.names(), faults=self.fault_marks())

    def advance(self, state: State, faults: list[FaultMark], **conditions: object) -> bool:
        """Store a later position, unless someone else has moved since this row was read."""
        ranks = state.over and rank_faults_last(state.ranks(), [fault.seat for fault in faults])
        fields = {
            "actions": list(state.actions),
            "moves": len(state.actions),
            "faults": msgspec.to_builtins(faults),
            "rank": ranks[self.seat] if ranks else None,
            "ending": msgspec.to_builtins(GameRecord.of(self.rules, state)) if ranks else None,
        }
        if not self.row.filter(moves=self.moves, **conditions).update(moved_at=Now(), **fields):
            return False
        for name, value in fields.items():
            setattr(self, name, value)
        self.moved_at = timezone.now()
        return True


class Opponent(InASpace):
    SPACE_KEY = "table"

    table = models.ForeignKey(Table, models.CASCADE, related_name="opponents", db_index=False)
    seat = models.PositiveSmallIntegerField()
    version = models.ForeignKey(Version, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["seat"]
        constraints = [models.UniqueConstraint(fields=["table", "seat"], name="one_opponent")]

    def __str__(self) -> str:
        return str(self.version.bot)
