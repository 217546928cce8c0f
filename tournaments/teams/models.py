from datetime import datetime
from zoneinfo import ZoneInfo

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from tournaments.players.models import Player, new_invitation_code
from tournaments.spaces.scoping import OfASpace

LONGEST_GROUP = 80
LARGEST_TEAM = 100


class Team(OfASpace):
    """Some players of a space who share their bots.

    Its `owner` is a row among the players that holds its name and owns its bots. So ratings,
    quotas, fair shares and entries treat a team just as they treat a player.
    """

    owner = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="team")
    group = models.CharField(
        max_length=LONGEST_GROUP, blank=True, help_text="What the class lists call it."
    )
    code = models.CharField(max_length=19, default=new_invitation_code, help_text="To join with.")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return self.reverse("team", self.name)

    @property
    def name(self) -> str:
        return self.owner.team_name

    @property
    def label(self) -> str:
        """What stands for it in the Group column of a class list."""
        return self.group or self.name


class TeamMember(OfASpace):
    team = models.ForeignKey(Team, models.CASCADE, related_name="members")
    player = models.ForeignKey(Player, models.CASCADE, related_name="team_places")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "space"], name="in_one_team")]

    def __str__(self) -> str:
        return f"{self.player} in {self.team}"


class TeamRules(OfASpace):
    """How a space's members may form teams themselves. An organiser is not bound by it."""

    size = models.PositiveSmallIntegerField(
        "most members in a team",
        null=True,
        blank=True,
        validators=[MinValueValidator(2), MaxValueValidator(LARGEST_TEAM)],
        help_text="Leave it empty if only organisers make teams.",
    )
    until = models.DateTimeField(null=True, blank=True)
    time_zone = models.CharField(max_length=64, default="UTC")

    class Meta:
        verbose_name_plural = "team rules"
        constraints = [models.UniqueConstraint(fields=["space"], name="team_rules_once")]

    def __str__(self) -> str:
        return f"Team rules of {self.space}"

    @classmethod
    def current(cls) -> "TeamRules":
        return cls.objects.first() or cls()

    @property
    def is_open(self) -> bool:
        return self.size is not None and (self.until is None or timezone.now() < self.until)

    @property
    def local_until(self) -> datetime | None:
        return self.until and self.until.astimezone(ZoneInfo(self.time_zone))

    def in_words(self) -> str:
        if self.size is None:
            return "Only organisers make and change teams."
        until = f" until {self.local_until:%-d %B %Y, %H:%M %Z}" if self.until else ""
        can = "can" if self.is_open else "could"
        return f"Members {can} form teams of up to {self.size}{until}."
