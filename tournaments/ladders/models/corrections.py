from typing import ClassVar

from django.db import models
from django.db.models import Q, QuerySet

from tournaments.players.masked_fields import masked
from tournaments.players.models import Player
from tournaments.players.sight import current_sight
from tournaments.spaces.scoping import InASpace, OfASpace, SpaceManager
from tournaments.submissions.models import Bot
from tournaments.submissions.names_in_text import mask_names


class Correction(models.Model):
    reason = masked(models.CharField(max_length=200, help_text="Everyone can read it."))
    by = models.ForeignKey(Player, models.SET_NULL, null=True, editable=False, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True

    def masked_reason(self, reason: str) -> str:
        return mask_names(reason)


class Void(Correction, InASpace):
    SPACE_KEY = "match"

    match = models.OneToOneField("matches.Match", models.CASCADE, related_name="void")

    def __str__(self) -> str:
        return f"Match {self.match_id}"


class DisqualificationManager(SpaceManager["Disqualification"]):
    def in_sight(self) -> QuerySet["Disqualification"]:
        sight = current_sight()
        return self.filter(sight.results_filter("bot__owner") | sight.results_filter("player"))

    def of(self, bot: Bot) -> QuerySet["Disqualification"]:
        """The disqualifications of a bot and of its owner, if the reader may see them."""
        return self.in_sight().filter(Q(bot=bot) | Q(player=bot.owner_id))


class Disqualification(Correction, OfASpace):
    """A ban on one bot, or on all the bots that a player has or will have in the space."""

    bot = models.OneToOneField(Bot, models.CASCADE, null=True, related_name="disqualification")
    player = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+", db_index=False)

    objects: ClassVar = DisqualificationManager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(bot=None) ^ Q(player=None), name="a_bot_or_a_player"
            ),
            models.UniqueConstraint(fields=["player", "space"], name="disqualified_once"),
        ]

    def __str__(self) -> str:
        return str(self.bot or self.player)
