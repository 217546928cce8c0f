from django.db import models

from tournaments.players.models import Player
from tournaments.spaces.scoping import OfASpace


class Change(OfASpace):
    """A line of a space's log."""

    class Kind(models.TextChoices):
        PEOPLE = "people", "Roles and accounts"
        MARKS = "marks", "Marks"
        DEADLINES = "deadlines", "Deadlines"

    kind = models.CharField(max_length=20, choices=Kind)
    text = models.TextField()
    actor = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    player = models.ForeignKey(
        Player, models.PROTECT, null=True, related_name="+", help_text="Whom it is about."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.text
