"""Who the provider says a person is, and the account that this opens."""

from dataclasses import dataclass
from typing import Any

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from tournaments.players.models import Player, digest_of

PROVIDER = "oidc"
LONGEST_CLAIM = 254
TAKEN = "That sign-on opens another account here already."


@dataclass(frozen=True)
class Identity:
    uid: str
    label: str  # how the person knows it, such as their name at the provider
    listed_as: str  # the claim that class lists are matched by, if the provider vouches for it
    address: str  # their mail address, if the provider has verified it

    @classmethod
    def from_claims(cls, claims: dict[str, Any]) -> "Identity":
        def text(name: str) -> str:
            value = claims.get(name)
            if isinstance(value, list) and len(value) == 1:  # as directories keep their attributes
                value = value[0]
            found = str(value).strip() if type(value) in (str, int) else ""
            return found if len(found) <= LONGEST_CLAIM and found.isprintable() else ""

        address = text("email") if _is_true(claims.get("email_verified")) else ""
        claim = settings.SIGN_ON.claim
        return cls(
            # A subject is unique only at its issuer, and the operator may change to another.
            uid=digest_of(f"{claims['iss']} {claims['sub']}"),
            label=address or text("preferred_username") or text("name") or text("sub"),
            listed_as=address if claim == "email" else text(claim),
            address=address,
        )

    @property
    def details(self) -> dict[str, str]:
        """All that the arena stores of the person's claims."""
        return {"label": self.label, "listed_as": self.listed_as, "address": self.address}


def _is_true(value: object) -> bool:
    return value is True or value == "true"  # some providers send the word


def account_of(identity: Identity) -> Player | None:
    """The account that the identity opens. What is stored of its claims is brought up to date."""
    connections = SocialAccount.objects.filter(provider=PROVIDER, uid=identity.uid)
    connections.update(extra_data=identity.details)
    return Player.objects.filter(pk__in=connections.values("user")).first()


def connect(player: Player, identity: Identity) -> None:
    """Let the identity open the account, in place of any other."""
    try:
        with transaction.atomic():
            Player.objects.lock_account(player.pk)
            SocialAccount.objects.filter(user=player).delete()
            SocialAccount.objects.create(
                user=player, provider=PROVIDER, uid=identity.uid, extra_data=identity.details
            )
            Player.objects.note_access_change([player])
    except IntegrityError:
        raise ValidationError(TAKEN) from None


@transaction.atomic
def disconnect(player: Player) -> None:
    Player.objects.lock_account(player.pk)
    SocialAccount.objects.filter(user=player).delete()
    Player.objects.note_access_change([player])


def identity_of(player: Player) -> Identity | None:
    """The identity that opens the account, while the arena has single sign-on."""
    connections = player.socialaccount_set.all() if settings.SIGN_ON else []  # type: ignore[attr-defined]
    return next((Identity(each.uid, **each.extra_data) for each in connections), None)


def may_use_password(player: Player) -> bool:
    return not settings.PASSWORDS_FOR_STAFF_ONLY or player.is_staff


def signs_on_only(player: Player) -> bool:
    has_password = player.has_usable_password() and may_use_password(player)
    return not has_password and identity_of(player) is not None
