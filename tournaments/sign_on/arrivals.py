"""What happens when the provider sends a person back."""

import time
from dataclasses import asdict
from typing import Any

from allauth.account.utils import perform_login
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from tournaments.members import claims, joining
from tournaments.members.models import RosterEntry
from tournaments.players import confirming, identities, password_links
from tournaments.players.authentication import signed_in_player
from tournaments.players.identities import Identity
from tournaments.players.models import Player
from tournaments.spaces.current import within

NEWCOMER = "signed_on_newcomer"  # in the session
NEWCOMER_SECONDS = 10 * 60


def receive(request: HttpRequest, identity: Identity, purpose: dict[str, Any]) -> HttpResponse:
    if "confirm" in purpose:
        _require_same_player(request, purpose["confirm"])
        if identities.account_of(identity) != request.user:
            raise ValidationError("You signed on as someone else than this account’s player.")
        confirming.note_confirmation(request)
        return redirect(purpose["next"] or "account")
    if "connect" in purpose:
        _require_same_player(request, purpose["connect"])
        connect(request, signed_in_player(request), identity)
        update_session_auth_hash(request, signed_in_player(request))
        return redirect("account")
    if "link" in purpose:
        _use_link(purpose["link"], identity)
    player = claims.account_for(identity)
    if player != request.user:
        logout(request)
    if player:
        response: HttpResponse = perform_login(request, player, redirect_url=_goal(purpose))
        return response
    request.session[NEWCOMER] = {"identity": asdict(identity), "at": time.time()}
    return redirect(reverse("sign-on-newcomer", query=_query(purpose)))


def turn_back(request: HttpRequest, purpose: dict[str, Any]) -> HttpResponse:
    """Return a person whom the provider refused to where they can try again."""
    if request.user.is_authenticated:
        return redirect(purpose.get("next") or "account")
    page = "account_signup" if purpose.get("invitation") else "account_login"
    return redirect(reverse(page, query=_query(purpose)))


def connect(request: HttpRequest, player: Player, identity: Identity) -> None:
    """Connect an account whose password was just given, and bring its class lists to it."""
    claims.connect(player, identity)
    claims.account_for(identity)
    messages.success(request, f"From now on you can sign in with {settings.SIGN_ON.name}.")
    if not player.has_usable_password():
        messages.info(request, "Your password came from an organiser’s link, and no longer works.")


def newcomer(request: HttpRequest) -> Identity | None:
    """Who has just signed on in this browser, and has no account yet."""
    kept = request.session.get(NEWCOMER)
    if kept and time.time() - kept["at"] < NEWCOMER_SECONDS:
        return Identity(**kept["identity"])
    return None


def forget_newcomer(request: HttpRequest) -> None:
    request.session.pop(NEWCOMER, None)


@transaction.atomic
def _use_link(digest: str, identity: Identity) -> None:
    """Give the identity the link's account, and shut out whoever had it.

    Someone who has an account already gets the place of an unused one instead.
    """
    link = password_links.link_with_digest(digest)
    if not link:
        raise ValidationError(joining.DEAD)
    own = claims.account_for(identity)
    if own == link.player or not Player.objects.filter(pk=link.player_id).exists():
        password_links.end(link)  # it was not needed, as the account is theirs by now
        return
    made = RosterEntry._base_manager.filter(player=link.player, made_account=True).first()
    if own and own.is_active and made and not link.player.last_login:
        with within(made.space):
            joining.merge_unused(link.player, into=own)
    elif password_links.use_link(link, None):
        claims.connect(link.player, identity)
    else:
        raise ValidationError(joining.DEAD)


def _require_same_player(request: HttpRequest, player_id: int) -> None:
    if request.user.pk != player_id:
        raise ValidationError("You were signed out meanwhile.")


def _goal(purpose: dict[str, Any]) -> str | None:
    """Where a player goes next. An invitation's page also takes in those who have an account."""
    if purpose["invitation"]:
        return reverse("account_signup", query=_query(purpose))
    return purpose["next"] or None


def _query(purpose: dict[str, Any]) -> dict[str, str]:
    return {name: purpose[name] for name in ("next", "invitation") if purpose.get(name)}
