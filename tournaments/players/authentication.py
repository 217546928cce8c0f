"""Finding out who sent a request."""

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
    """Let in a request with no token.

    A wrong token is refused, or its sender would miss their own data without knowing it.
    """
    if "Authorization" in request.headers:
        return None
    request.user = AnonymousUser()  # the API ignores cookies, so it needs no CSRF check
    return request.user


SIGNED_IN = BearerToken()
ANYONE = [SIGNED_IN, without_token]


def signed_in_player(request: HttpRequest) -> Player:
    """The player, in a view behind `login_required`, `SIGNED_IN` or a rule."""
    return cast(Player, request.user)
