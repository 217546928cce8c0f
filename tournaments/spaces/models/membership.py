from django.db import models

from tournaments.players.models import Player
from tournaments.spaces.models.space import Space


class Role(models.TextChoices):
    ORGANISER = "organiser"
    ASSISTANT = "assistant"
    MEMBER = "member"


class Membership(models.Model):
    """A player's place in a space. In the first space, an account with no row is a member."""

    space = models.ForeignKey(Space, models.CASCADE, related_name="memberships", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role, default=Role.MEMBER)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["space", "player"], name="a_member_once")]

    def __str__(self) -> str:
        return f"{self.player} in {self.space}"
