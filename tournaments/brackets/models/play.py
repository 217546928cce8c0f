from typing import ClassVar, Self

import msgspec
from django.db import models

from engine import formats, proof
from tournaments.brackets.models.tournament import Tournament
from tournaments.jobs.messages import announce
from tournaments.jobs.models import Job, JobQuerySet
from tournaments.jobs.queues import Queue
from tournaments.matches.models import Match
from tournaments.players.masked_fields import masked
from tournaments.players.models import Player
from tournaments.spaces.scoping import InASpace, SpaceManager
from tournaments.submissions.names_in_text import mask_names


class StoredTableQuerySet(models.QuerySet["StoredTable"]):
    def due(self, round: int) -> Self:
        return self.filter(to_play=True, round__lte=round)


class StoredTable(InASpace):
    """A match, bye or walkover of a round. In a knockout it fills a place of the bracket."""

    SPACE_KEY = "tournament"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="tables")
    key = models.CharField(max_length=40)
    round = models.PositiveSmallIntegerField()
    data = models.JSONField(help_text="An engine.formats.TournamentTable, with its result.")
    to_play = models.BooleanField(help_text="For the first time, or as a replay.")
    # While a match is played again it has both: the old result stands until the new one is in.
    attempt = models.OneToOneField(Match, models.PROTECT, null=True, related_name="+")
    match = models.OneToOneField(Match, models.PROTECT, null=True, related_name="table")

    objects: ClassVar = SpaceManager.from_queryset(StoredTableQuerySet)()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["tournament", "key"], name="one_per_key")]

    def __str__(self) -> str:
        return self.key

    def read(self) -> formats.TournamentTable:
        return msgspec.convert(self.data, formats.TournamentTable)


class EventQuerySet(models.QuerySet["Event"]):
    def note(self, tournament: Tournament, event: proof.Event, match: Match | None = None) -> None:
        """Add an event to the history.

        Hold the tournament's lock, so that the ids give the true order.
        """
        self.create(tournament=tournament, data=msgspec.to_builtins(event), match=match)


class Event(InASpace):
    """A line of the history that `arena verify` follows."""

    SPACE_KEY = "tournament"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="events")
    data = models.JSONField()
    match = models.OneToOneField(Match, models.PROTECT, null=True, related_name="+")

    objects: ClassVar = SpaceManager.from_queryset(EventQuerySet)()

    def __str__(self) -> str:
        return f"Event {self.pk}"


class LogEntry(InASpace):
    """The audit log: who did what to a tournament."""

    SPACE_KEY = "tournament"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="log")
    actor = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    text = masked(models.TextField())
    effects = models.JSONField(default=list, help_text="Sentences, for staff only.")
    public_round = models.PositiveSmallIntegerField(
        null=True, help_text="The text is public along with this round; with none, never."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.text

    def masked_text(self, text: str) -> str:
        return mask_names(text)


class AdvanceQuerySet(JobQuerySet["Advance"]):
    def request(self, tournament_id: int) -> None:
        """Queue an advance.

        Call it in the transaction that makes one necessary, so that none is lost.
        """
        announce(self.create(tournament_id=tournament_id, queue=Queue.ROUNDS))


class Advance(Job):
    """The job of taking a tournament as far as its results allow."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="advances")

    objects: ClassVar = SpaceManager.from_queryset(AdvanceQuerySet)()

    def __str__(self) -> str:
        return f"Advance {self.pk}"
