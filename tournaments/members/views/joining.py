"""The pages on which an account joins a space. They have the server's addresses, not a space's."""

from collections.abc import Callable
from functools import partial

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from tournaments.members import joining
from tournaments.members.models import RosterEntry
from tournaments.players import password_links
from tournaments.players.authentication import signed_in_player
from tournaments.players.forms import NewPasswordForm
from tournaments.players.models import Player
from tournaments.spaces.current import everywhere, within
from tournaments.spaces.models import Space


class AnotherPasswordForm(NewPasswordForm):
    def clean_new_password1(self) -> str:
        password: str = self.cleaned_data["new_password1"]
        if self.user.check_password(password):
            raise ValidationError("That is your present password. Choose another.")
        return password


@never_cache
@sensitive_post_parameters()
def invitation(request: HttpRequest, code: str) -> HttpResponse:
    found, visitor = joining.find_invitation(code), request.user
    player = visitor if isinstance(visitor, Player) else None
    if found and player and joining.has_nothing_to_gain(found, player):
        return redirect(found.space)
    if not found or not found.works:
        return _dead_link(request)
    if player is None or found.player not in (None, player):
        return render(request, "members/invitation.html", {"invitation": found})
    return _join(request, found.space, partial(joining.accept, found, player))


@never_cache
@login_required
@sensitive_post_parameters()
def take_place(request: HttpRequest, code: str) -> HttpResponse:
    """Let the holder of a new account's slip use the account that they have already."""
    link, player = password_links.find_link(code), signed_in_player(request)
    with everywhere():
        entry = link and RosterEntry.objects.filter(player=link.player, made_account=True).first()
    if not entry or entry.space.is_archived or entry.player == player:
        return _dead_link(request)
    with within(entry.space):
        if not joining.is_unused(entry.player):
            return _dead_link(request)
    return _join(request, entry.space, partial(joining.take_place_of, entry, player), entry)


def _join(
    request: HttpRequest,
    space: Space,
    join: Callable[[str | None], None],
    entry: RosterEntry | None = None,
) -> HttpResponse:
    player = signed_in_player(request)
    data = request.POST if request.method == "POST" else None
    with within(space):
        asks = joining.needs_new_password(player)
    form = AnotherPasswordForm(player, data) if asks else forms.Form(data)
    if form.is_valid():
        try:
            join(form.cleaned_data.get("new_password1"))
        except ValidationError as refusal:
            form.add_error(None, refusal)
        else:
            update_session_auth_hash(request, player)
            messages.success(request, f"You have joined {space}.")
            return redirect(space)
    context = {"form": form, "joined": space, "asks": asks, "entry": entry}
    return render(request, "members/join.html", context)


def _dead_link(request: HttpRequest) -> HttpResponse:
    return render(request, "members/dead_invitation.html", status=404)
