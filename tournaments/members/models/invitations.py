from typing import ClassVar, Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Now
from django.urls import reverse
from django.utils import timezone

from tournaments.players.models import Player, new_invitation_code
from tournaments.spaces.models import Role
from tournaments.spaces.models.space import FIRST_SPACE_ID
from tournaments.spaces.scoping import OfASpace, SpaceManager


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def working(self) -> Self:
        return self.filter(expires_at__gt=Now(), used__lt=models.F("places"))

    def take_place(self) -> bool:
        """Conditional, so that of two who come for the last place only one has it."""
        return bool(self.working().update(used=models.F("used") + 1))


class Invitation(OfASpace):
    """A link with which people join a space, and newcomers sign up.

    One with a `player` is a personal link: it gives its role to that account alone.
    """

    label = models.CharField(max_length=60, help_text="Whom it is for. Only organisers see this.")
    code = models.CharField(max_length=24, unique=True, default=new_invitation_code, editable=False)
    places = models.PositiveIntegerField(
        "people who may use it",
        default=1,
        validators=[MinValueValidator(1), MaxValueValidator(10_000)],
    )
    used = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    expires_at = models.DateTimeField()

    player = models.ForeignKey(Player, models.CASCADE, null=True, related_name="invitations")
    role = models.CharField(max_length=10, choices=Role, default=Role.MEMBER)
    from_list = models.BooleanField(default=False, help_text="A class list named its player.")

    objects: ClassVar = SpaceManager.from_queryset(InvitationQuerySet)()

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["space", "player"], name="invited_once")]

    def __str__(self) -> str:
        return self.label

    def get_absolute_url(self) -> str:
        if self.space_id == FIRST_SPACE_ID and not self.player_id:  # all accounts are its members
            return reverse("account_signup", query={"invitation": self.code})
        return reverse("invitation", args=[self.code])

    @property
    def works(self) -> bool:
        return timezone.now() < self.expires_at and self.used < self.places
