"""Choosing to have notices by mail, and showing that the address is one's own."""

import threading

from allauth.core import ratelimit
from django.conf import settings
from django.core import signing
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse

from tournaments.notices.models import Subscription
from tournaments.players.identities import identity_of
from tournaments.players.mail import send_or_log
from tournaments.players.models import Player

CONFIRMATION_SECONDS = 24 * 60 * 60


def offered_address(player: Player) -> str:
    """The address that the player gave, or else the one that single sign-on has verified."""
    return player.email or _verified_address(player)


def own_address(player: Player) -> str:
    """The offered address, if it is known to be the player's."""
    subscription: Subscription | None = getattr(player, "subscription", None)
    address = offered_address(player)
    proven = {_verified_address(player), subscription.confirmed_address if subscription else ""}
    return address if address.lower() in {each.lower() for each in proven} else ""


def kinds_of(player: Player) -> list[str]:
    subscription: Subscription | None = getattr(player, "subscription", None)
    return subscription.kinds if subscription else []


def choose(player: Player, kinds: list[str]) -> None:
    Subscription.objects.update_or_create(player=player, defaults={"kinds": kinds})


def ask_to_confirm(request: HttpRequest, player: Player) -> None:
    """Mail the player a link. The page does not wait for the mail server."""
    address = offered_address(player)
    for key in (f"player {player.pk}", address.lower()):
        if not ratelimit.consume(request, action="mail", key=key):
            raise ValidationError("Several links have been mailed already. Try again in an hour.")
    link = settings.PUBLIC_URL + reverse("confirm-mail", args=[new_code(player)])
    text = render_to_string("notices/confirm_mail.txt", {"player": player, "link": link})
    subject = "Confirm your address for Monkey Arena"
    threading.Thread(target=send_or_log, args=[player, address, subject, text]).start()


def new_code(player: Player) -> str:
    return _signer(player).sign("yes")


def is_good_code(player: Player, code: str) -> bool:
    try:
        _signer(player).unsign(code, max_age=CONFIRMATION_SECONDS)
    except signing.BadSignature:
        return False
    return True


def confirm(player: Player) -> None:
    confirmed = {"confirmed_address": offered_address(player)}
    Subscription.objects.update_or_create(player=player, defaults=confirmed)


def _signer(player: Player) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"mail address {player.pk} {offered_address(player)}")


def _verified_address(player: Player) -> str:
    identity = identity_of(player)
    return identity.address if identity else ""
