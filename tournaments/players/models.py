import hashlib
import secrets
from collections.abc import Sequence
from typing import Any, ClassVar

from django.contrib.auth.models import AbstractUser, AnonymousUser, UserManager
from django.core.exceptions import PermissionDenied
from django.db import models, transaction
from django.db.models.functions import Coalesce, Lower, NullIf
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from tournaments.players.masked_fields import masked
from tournaments.players.names import (
    DELETED,
    HOUSE,
    LONGEST_NAME,
    validate_name,
    validate_not_reserved,
)
from tournaments.players.sight import alias_beside, current_sight

NAME_TAKEN = "A player with that name already exists."
CODE_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"  # typed from paper, so no i, l, 1, o or 0


class PlayerManager(UserManager["Player"]):
    def people(self) -> models.QuerySet["Player"]:
        """All but the house, teams, and the rows that keep deleted accounts' results."""
        return (
            self.filter(team_name="").exclude(username=HOUSE).exclude(username__startswith=DELETED)
        )

    def staff(self) -> models.QuerySet["Player"]:
        return self.filter(is_staff=True, is_active=True)

    def restored(self) -> models.QuerySet["Player"]:
        """The accounts that a restore brought back, on which staff have yet to decide."""
        return self.exclude(restored_at=None)

    def lock_account(self, player_id: int) -> "Player":
        """Lock a player's row until the transaction ends. Refuses an account that is deleted.

        Call it before storing anything for a player. A deletion takes the same lock, so a request
        that began before one either is refused here, or stores first and is erased with the rest.
        """
        player = self.select_for_update(no_key=True).get(pk=player_id)
        if player.is_deleted:
            raise PermissionDenied("This account has been deleted.")
        return player

    def note_access_change(self, players: Sequence["Player"]) -> None:
        """Record the time, by which a restore tells whether a backup's credentials are older."""
        self.filter(pk__in=[player.pk for player in players]).update(
            access_changed_at=timezone.now()
        )


class Player(AbstractUser):
    username = masked(
        models.CharField(
            max_length=LONGEST_NAME,
            unique=True,
            validators=[validate_name, validate_not_reserved],
            error_messages={"unique": NAME_TAKEN},
        )
    )
    clearing_below = models.PositiveBigIntegerField(
        null=True,
        editable=False,
        help_text="While a deleted account is cleared away: older matches still have its name.",
    )
    access_changed_at = models.DateTimeField(
        null=True,
        editable=False,
        help_text="The last change to its password, mail address, rights, tokens or link.",
    )
    access_is_shared = models.BooleanField(
        default=False,
        editable=False,
        help_text="It was opened with a link that organisers could see, so they may have a way in.",
    )
    restored_at = models.DateTimeField(
        null=True,
        editable=False,
        help_text="When a restore brought it back. It is locked until staff decide.",
    )

    team_name = masked(
        models.CharField(
            max_length=LONGEST_NAME,
            db_default="",
            default="",
            editable=False,
            help_text="Set if the row is no person, but owns a team's bots. "
            "Its username is not shown.",
        )
    )

    objects: ClassVar[PlayerManager] = PlayerManager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"), name="one_player_per_name", violation_error_message=NAME_TAKEN
            ),
            models.CheckConstraint(
                condition=models.Q(team_name="") | models.Q(is_active=False),
                name="a_team_never_signs_in",
            ),
        ]

    def __str__(self) -> str:
        return self.public_name

    def save(self, **options: Any) -> None:
        """Save the player. If the password has changed, in whatever way, revoke their tokens."""
        # Django keeps a new password here until it is saved, but not one that it only rehashed.
        is_new_password = self.pk and self._password is not None
        with transaction.atomic():
            stored = None if self._state.adding else Player.objects.lock_account(self.pk)
            super().save(**options)
            if is_new_password:
                self.tokens.all().delete()
            if is_new_password and stored and stored.has_usable_password():
                # Whoever knew the old password could have connected their own sign-on.
                self.socialaccount_set.all().delete()  # type: ignore[attr-defined]
            if stored and (is_new_password or self._changes_access(stored)):
                Player.objects.note_access_change([self])

    def _changes_access(self, stored: "Player") -> bool:
        names = ("email", "is_staff", "is_active")
        return any(getattr(self, name) != getattr(stored, name) for name in names)

    def set_unusable_password(self) -> None:
        """Remove the password.

        That counts as a change of password, since staff do it to shut someone out.
        """
        super().set_unusable_password()
        self._password = ""

    def masked_username(self, username: str) -> str:
        aliases = current_sight().aliases_for(self.pk)
        return aliases.of_owner(self.pk, username) if aliases and username != HOUSE else username

    def masked_team_name(self, team_name: str) -> str:
        return team_name and self.masked_username(team_name)

    @property
    def alias(self) -> str | None:
        """What other members see in place of its name. None unless the reader sees both."""
        return alias_beside(self)

    @property
    def public_name(self) -> str:
        """Its name as an owner of bots. `public_name_at` is the same for a query."""
        return self.team_name or self.username

    @property
    def is_team(self) -> bool:
        return bool(self.team_name)

    @property
    def is_house(self) -> bool:
        return self.username == HOUSE

    @property
    def is_deleted(self) -> bool:
        return self.username.startswith(DELETED)

    # All staff may do everything, so there are no separate permissions.
    def has_perm(self, perm: str, obj: object = None) -> bool:
        return self.is_active and self.is_staff

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_active and self.is_staff


Visitor = Player | AnonymousUser


def public_name_at(path: str) -> Coalesce:
    """The `public_name` of the player that a query reaches by this path, such as `bot__owner`."""
    return Coalesce(NullIf(f"{path}__team_name", models.Value("")), f"{path}__username")


def digest_of(secret: str) -> str:
    # Tokens and link codes are long and random, so a fast hash is as safe as a slow one.
    return hashlib.sha256(secret.encode()).hexdigest()


class TokenManager(models.Manager["Token"]):
    @transaction.atomic
    def issue(self, player: Player, label: str) -> str:
        """Make a token and return its secret, which is not kept."""
        # Under the lock, or a request let in just before a reset could still make a token.
        if not Player.objects.select_for_update().filter(pk=player.pk, password=player.password):
            raise PermissionDenied("The password has just changed. Sign in again.")
        secret = f"arena_{secrets.token_urlsafe(32)}"
        self.create(player=player, label=label, digest=digest_of(secret))
        Player.objects.note_access_change([player])
        return secret

    def holder(self, secret: str) -> Player | None:
        return Player.objects.filter(is_active=True, tokens__digest=digest_of(secret)).first()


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


class PasswordLink(models.Model):
    """A one-time link that sets a password.

    Its code is derived with the secret key: it can be shown again, but no table holds it.
    """

    player = models.OneToOneField(
        Player, models.CASCADE, primary_key=True, related_name="password_link"
    )
    expires_at = models.DateTimeField()
    digest = models.CharField(max_length=64, unique=True)
    shared = models.BooleanField(default=False, help_text="Organisers can see it, besides staff.")

    def __str__(self) -> str:
        return f"Password link of {self.player}"

    def get_absolute_url(self) -> str:
        return reverse("set-password", args=[self.code])

    @property
    def code(self) -> str:
        """The link's code, of 79 bits.

        A sign-in, another password or a promotion changes it, which ends the link.
        """
        player = self.player
        last_login = player.last_login and player.last_login.timestamp()
        facts = (player.pk, player.password, player.is_staff, last_login)
        message = repr((facts, self.expires_at.timestamp()))
        return _as_code(salted_hmac("password link", message, algorithm="sha256").digest())

    @property
    def works(self) -> bool:
        in_time = timezone.now() < self.expires_at
        return in_time and self.player.is_active and digest_of(self.code) == self.digest


def new_invitation_code() -> str:
    """A random code like a password link's. The first migration names this function."""
    return _as_code(secrets.token_bytes(16))


def _as_code(data: bytes) -> str:
    letters = "".join(CODE_ALPHABET[byte % len(CODE_ALPHABET)] for byte in data[:16])
    return "-".join(letters[start : start + 4] for start in range(0, 16, 4))
