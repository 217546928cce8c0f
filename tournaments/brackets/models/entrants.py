from django.db import models

from tournaments.brackets.models.tournament import Tournament
from tournaments.players.models import Player
from tournaments.spaces.scoping import InASpace
from tournaments.submissions.models import Bot, Version


class Entrant(InASpace):
    """A bot in a tournament. One with no version that passed in time never gets a seed."""

    SPACE_KEY = "tournament"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entrants")
    bot = models.ForeignKey(Bot, models.PROTECT, related_name="entries")
    position = models.PositiveIntegerField(null=True, help_text="In the seeding by hand.")
    # From the start on
    seed = models.PositiveSmallIntegerField(null=True)
    version = models.ForeignKey(Version, models.PROTECT, null=True, related_name="entries")
    uploaded_at = models.DateTimeField(null=True)
    withdrawn_in = models.PositiveSmallIntegerField(null=True, help_text="The round in progress.")
    disqualified_in = models.PositiveSmallIntegerField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tournament", "bot"], name="entered_once"),
            models.UniqueConstraint(fields=["tournament", "seed"], name="one_entrant_per_seed"),
        ]

    def __str__(self) -> str:
        return str(self.bot)

    @property
    def has_left(self) -> bool:
        return bool(self.withdrawn_in or self.disqualified_in)


class Admission(InASpace):
    """A player's or team's terms in a tournament, such as an extension, whichever bot plays."""

    SPACE_KEY = "tournament"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="admissions")
    player = models.ForeignKey(Player, models.CASCADE, related_name="admissions")
    automatic = models.BooleanField(
        default=False, help_text="Their latest bot plays, unless they enter one themselves."
    )
    extension = models.DateTimeField(null=True, help_text="Their own, later deadline.")
    # For a member of an entered class, and for an automatic entry
    position = models.PositiveIntegerField(null=True, help_text="In the seeding by hand.")
    left_at = models.DateTimeField(null=True, help_text="Only a later upload enters them again.")
    was_removed = models.BooleanField(default=False, help_text="They left by staff's doing.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tournament", "player"], name="admitted_once")
        ]

    def __str__(self) -> str:
        return f"{self.player} to {self.tournament}"
