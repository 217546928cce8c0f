"""Who is asking."""

from typing import cast

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from ninja.security import HttpBearer

from tournaments.players.models import Player, Token, Visitor


class BearerToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Player | None:
        player = Token.objects.holder(token)
        if player:
            request.user = player
        return player


def without_token(request: HttpRequest) -> Visitor | None:
    """Lets the public in, but not a wrong token: its sender would miss their own data unawares."""
    if "Authorization" in request.headers:
        return None
    request.user = AnonymousUser()  # the API ignores cookies, so it needs no CSRF check
    return request.user


SIGNED_IN = BearerToken()
ANYONE = [SIGNED_IN, without_token]


def signed_in_player(request: HttpRequest) -> Player:
    """For views behind `login_required` or the API's `SIGNED_IN`."""
    return cast(Player, request.user)
