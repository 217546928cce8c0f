import hashlib
import secrets

from django.contrib.auth.models import AbstractUser, AnonymousUser
from django.db import models
from django.db.models.functions import Lower

from tournaments.players.names import HOUSE, LONGEST_NAME, validate_name, validate_not_reserved

NAME_TAKEN = "A player with that name already exists."


class Player(AbstractUser):
    username = models.CharField(
        max_length=LONGEST_NAME,
        unique=True,
        validators=[validate_name, validate_not_reserved],
        error_messages={"unique": NAME_TAKEN},
    )
    real_name = models.CharField(max_length=150, blank=True, help_text="Only staff see this.")
    student_id = models.CharField(max_length=60, blank=True, help_text="Only staff see this.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"), name="one_player_per_name", violation_error_message=NAME_TAKEN
            )
        ]

    @property
    def is_house(self) -> bool:
        return self.username == HOUSE

    # There is one kind of staff, who may do everything.
    def has_perm(self, perm: str, obj: object = None) -> bool:
        return self.is_active and self.is_staff

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_active and self.is_staff


Visitor = Player | AnonymousUser


class ClassList(models.Model):
    name = models.CharField(
        max_length=80,
        unique=True,
        error_messages={"unique": "A class with that name already exists."},
    )
    players = models.ManyToManyField(Player, related_name="class_lists", blank=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


def _digest(secret: str) -> str:
    # A token is 256 random bits, so a fast hash is as safe as a slow one.
    return hashlib.sha256(secret.encode()).hexdigest()


class TokenManager(models.Manager["Token"]):
    def issue(self, player: Player, label: str) -> str:
        """Make a token and return its secret, which is not kept."""
        secret = f"arena_{secrets.token_urlsafe(32)}"
        self.create(player=player, label=label, digest=_digest(secret))
        return secret

    def holder(self, secret: str) -> Player | None:
        return Player.objects.filter(is_active=True, tokens__digest=_digest(secret)).first()


class Token(models.Model):
    player = models.ForeignKey(Player, models.CASCADE, related_name="tokens")
    label = models.CharField(max_length=60, help_text="Where you will use it, such as “laptop”.")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = TokenManager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.label
