"""Finding out who sent a request, and whether they may."""

from collections.abc import Callable
from typing import TypeVar, cast

from django.contrib.auth.decorators import user_passes_test
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from ninja.security import HttpBearer

from tournaments.players.models import Player, Token, Visitor

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


class BearerToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Player | None:
        player = Token.objects.holder(token)
        if player:
            request.user = player
        return player


def _admit_staff(visitor: object) -> bool:
    """Whether the visitor is staff.

    The public may yet sign in, but a player is refused outright.
    """
    if not isinstance(visitor, Player):
        return False
    if not visitor.is_staff:
        raise PermissionDenied("This is for staff only.")
    return True


def staff_required(view: View) -> View:
    return user_passes_test(_admit_staff)(view)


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
