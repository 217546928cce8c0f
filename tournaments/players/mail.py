"""A player's optional mail address, and the reset of a forgotten password through it."""

import logging
import threading
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from allauth.core import ratelimit
from allauth.decorators import rate_limit
from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.tokens import default_token_generator
from django.contrib.auth.views import PasswordResetConfirmView
from django.core.mail import send_mail
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse, reverse_lazy
from django.utils.http import urlsafe_base64_encode
from django.views.decorators.debug import sensitive_post_parameters

from tournaments.players.authentication import signed_in_player
from tournaments.players.forms import ConfirmedForm, NewPasswordForm
from tournaments.players.identities import may_use_password
from tournaments.players.models import Player

logger = logging.getLogger(__name__)

LONGEST_ADDRESS = 254
MOST_ACCOUNTS_IN_A_MAIL = 10


def address_field() -> forms.EmailField:
    return forms.EmailField(
        label="Mail address (optional)",
        help_text="For a forgotten password, and notices if you ask. No other player sees it.",
        max_length=LONGEST_ADDRESS,
        required=False,
    )


class AddressForm(ConfirmedForm):
    address = address_field()
    field_order = ["address", "password"]


class ForgottenForm(forms.Form):
    who = forms.CharField(label="Your username or mail address", max_length=LONGEST_ADDRESS)


class ResetPassword(PasswordResetConfirmView):
    form_class = NewPasswordForm
    post_reset_login = True
    success_url = reverse_lazy("account")

    def get_user(self, uidb64: str) -> Any:
        player = super().get_user(uidb64)
        return player if isinstance(player, Player) and may_use_password(player) else None

    def form_valid(self, form: Any) -> HttpResponse:
        messages.success(self.request, "Your password is set.")
        return super().form_valid(form)

    def get_template_names(self) -> list[str]:
        return ["players/set_password.html" if self.validlink else "players/dead_mailed_link.html"]


@login_required
@sensitive_post_parameters()
@rate_limit(action="reauthenticate")  # type: ignore[untyped-decorator]
def change_address(request: HttpRequest) -> HttpResponse:
    require_mail()
    player = signed_in_player(request)
    form = AddressForm(player, request.POST or None, initial={"address": player.email})
    if not form.is_valid():
        return render(request, "players/address.html", {"form": form})
    player.email = form.cleaned_data["address"]
    player.save(update_fields=["email"])
    messages.success(request, f"Your mail address is {'saved' if player.email else 'removed'}.")
    return redirect("account")


@rate_limit(action="forgotten")  # type: ignore[untyped-decorator]
def forgotten_password(request: HttpRequest) -> HttpResponse:
    """Mail a reset link.

    The answer is the same, and as quick, whether or not there is such an account.
    """
    require_mail()
    form = ForgottenForm(request.POST or None)
    if asked := form.is_valid():
        who = form.cleaned_data["who"]
        reachable = Player.objects.filter(is_active=True).exclude(email="").order_by("pk")
        if settings.PASSWORDS_FOR_STAFF_ONLY:
            reachable = reachable.filter(is_staff=True)
        named = reachable.filter(Q(username__iexact=who) | Q(email__iexact=who))
        # PostgreSQL takes some different letters for the same, such as i with and without its dot.
        by_address = defaultdict(list)
        for player in named[:MOST_ACCOUNTS_IN_A_MAIL]:
            by_address[player.email].append(player)
        for address, players in by_address.items():
            if ratelimit.consume(request, action="mail", key=address.lower()):
                threading.Thread(target=_send_links, args=[players]).start()
    return render(request, "players/forgotten.html", {"form": form, "asked": asked})


def require_mail() -> None:
    if not settings.SENDS_MAIL:
        raise Http404("This arena sends no mail.")


def _send_links(players: Sequence[Player]) -> None:
    """Mail each player a link. It starts with the configured address, never with the request's."""
    links = {player.username: settings.PUBLIC_URL + _reset_path(player) for player in players}
    text = render_to_string("players/reset_mail.txt", {"links": links})
    send_or_log(players[0], players[0].email, "Your Monkey Arena password", text)


def send_or_log(player: Player, address: str, subject: str, text: str) -> None:
    try:
        send_mail(subject, text, None, [address])
    except OSError as error:  # smtplib's errors are among these
        logger.error("Could not mail %s a link. Check ARENA_MAIL_URL: %s", player, error)


def _reset_path(player: Player) -> str:
    number = urlsafe_base64_encode(str(player.pk).encode())
    return reverse("reset-password", args=[number, default_token_generator.make_token(player)])
