from django.db import models

from tournaments.matches.models import Match
from tournaments.players.models import Player
from tournaments.spaces.scoping import InASpace


class Challenge(InASpace):
    """The player or team that asked for a match, which is on no ladder and counts for nothing."""

    SPACE_KEY = "match"

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="challenge")
    player = models.ForeignKey(Player, models.CASCADE, related_name="challenges")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["player", "created_at"], name="challenges_of_player")]

    def __str__(self) -> str:
        return f"Challenge by {self.player}"
