from collections.abc import Iterable

from django.db import models

from tournaments.players.models import Player
from tournaments.players.names import LONGEST_CLASS_NAME, LONGEST_REAL_NAME, LONGEST_STUDENT_ID
from tournaments.spaces.scoping import OfASpace
from tournaments.teams.models import LONGEST_GROUP

LONGEST_TEAM = LONGEST_GROUP
CLASS_NAME_TAKEN = "A class with that name already exists."


class ClassList(OfASpace):
    name = models.CharField(max_length=LONGEST_CLASS_NAME)
    players = models.ManyToManyField(Player, related_name="class_lists", blank=True)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["space", "name"], name="one_class_per_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return self.reverse("class", self.pk)


class RosterEntry(OfASpace):
    """What one space's lists say of a player. No other space reads or changes it.

    It outlasts their membership, as their marks do. An organiser typed it, so unless the space
    `made_account`, it proves nothing about who holds the account.
    """

    player = models.ForeignKey(Player, models.CASCADE, related_name="roster_entries")
    real_name = models.CharField(max_length=LONGEST_REAL_NAME, blank=True)
    student_id = models.CharField(max_length=LONGEST_STUDENT_ID, blank=True)
    email = models.EmailField("mail address", blank=True)
    team = models.CharField("group", max_length=LONGEST_TEAM, blank=True)
    made_account = models.BooleanField(
        default=False, editable=False, help_text="A list of this space made the account."
    )

    class Meta:
        verbose_name_plural = "roster entries"
        constraints = [models.UniqueConstraint(fields=["space", "player"], name="listed_once")]

    def __str__(self) -> str:
        """The real name and the username. Only for those who may see marks."""
        return f"{self.real_name} ({self.username})" if self.real_name else self.username

    @property
    def username(self) -> str:
        return self.player.public_name

    @classmethod
    def of(cls, player: Player) -> "RosterEntry":
        return cls.of_each([player])[player.pk]

    @classmethod
    def of_each(cls, players: Iterable[Player]) -> dict[int, "RosterEntry"]:
        """The current space's entries by player. One who is on no list has a blank, unsaved one."""
        by_id = {player.pk: player for player in players}
        stored = {entry.player_id: entry for entry in cls.objects.filter(player__in=by_id)}
        entries = {pk: stored.get(pk) or cls() for pk in by_id}
        for pk, entry in entries.items():
            entry.player = by_id[pk]
        return entries
