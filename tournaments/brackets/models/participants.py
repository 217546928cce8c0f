"""The people of a tournament: the classes that are entered, and who has a row in the marks."""

from functools import cached_property
from typing import Any

from django.db import models
from django.utils import timezone

from tournaments.brackets.models.tournament import NOT_STARTED, Tournament
from tournaments.members.models import ClassList, RosterEntry
from tournaments.players.models import Player
from tournaments.players.names import LONGEST_REAL_NAME, LONGEST_STUDENT_ID
from tournaments.spaces.scoping import InASpace


def protect_until_the_start(collector: Any, field: Any, rows: Any, using: str) -> None:
    """An `on_delete` rule that protects a class until its tournament starts.

    From the start on, a class's members have rows of their own.
    """
    if coming := rows.filter(tournament__status__in=NOT_STARTED):
        models.PROTECT(collector, field, coming, using)
    models.CASCADE(collector, field, rows, using)


class EnteredClass(InASpace):
    """A class in a tournament. Whoever is a member at the start takes part."""

    SPACE_KEY = "tournament"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entered_classes")
    class_list = models.ForeignKey(ClassList, protect_until_the_start, related_name="entries")

    class Meta:
        ordering = ["class_list__name"]
        constraints = [
            models.UniqueConstraint(fields=["tournament", "class_list"], name="class_entered_once")
        ]

    def __str__(self) -> str:
        return f"{self.class_list} in the tournament {self.tournament}"


class Absence(models.TextChoices):
    NO_BOT = "no-bot", "No working upload in time"
    UNCHECKED = "unchecked", "Uploaded in time, check not finished"
    WITHDREW = "withdrew", "Withdrew"
    REMOVED = "removed", "Removed by staff"
    RETIRED = "retired", "Retired their bot"
    DISQUALIFIED = "disqualified", "Disqualified on the ladders"
    LOCKED = "locked", "Account locked"
    DELETED = "deleted", "Account deleted"
    JOINED_LATE = "joined-late", "Joined the class after the start"
    NOT_ENTERED = "not-entered", "Was not entered at the start"


class Participant(InASpace):
    """A player who has a row in the marks, whether they play or not. Stored at the start."""

    SPACE_KEY = "tournament"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="participants")
    player = models.ForeignKey(Player, models.PROTECT, related_name="participations")
    team = models.ForeignKey(
        Player, models.PROTECT, null=True, related_name="+", help_text="Theirs at the start."
    )
    class_names = models.JSONField(default=list, help_text="Their classes among those entered.")
    absence = models.CharField(
        max_length=20, choices=Absence, blank=True, help_text="Why no bot of theirs plays."
    )
    # For a while after a pupil's account is deleted
    kept_name = models.CharField(max_length=LONGEST_REAL_NAME, blank=True)
    kept_student_id = models.CharField(max_length=LONGEST_STUDENT_ID, blank=True)
    kept_until = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tournament", "player"], name="takes_part_once")
        ]

    def __str__(self) -> str:
        return f"{self.player} in {self.tournament}"

    @property
    def owner_id(self) -> int:
        """Whose bot plays for them."""
        return self.team_id or self.player_id

    @cached_property
    def entry(self) -> RosterEntry:
        """What the space's lists say of them. `Marks` sets it for all rows with one query."""
        return RosterEntry.of(self.player)

    @property
    def has_kept_name(self) -> bool:
        return self.kept_until is not None and timezone.now() < self.kept_until

    @property
    def real_name(self) -> str:
        return self.kept_name if self.has_kept_name else self.entry.real_name

    @property
    def student_id(self) -> str:
        return self.kept_student_id if self.has_kept_name else self.entry.student_id
