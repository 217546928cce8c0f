"""Errors in a game's own code, and pages that need rules which the server does not have."""

import logging
from traceback import walk_tb

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from arena_game import GameError
from tournaments.games.known import UnavailableError
from tournaments.games.models import PageFailure
from tournaments.spaces import rules
from tournaments.web.api_errors import PREFIX, error_response

logger = logging.getLogger(__name__)

FAILURES_KEPT = 10
CONFLICT = 409  # a page's script keeps repeating a request that is answered with 500 or more
FAILED = "The game's own code failed. That is not your fault, or any bot's. The staff can see why."


def as_game_error(error: Exception) -> GameError | None:
    """The error as a game's own, if it is one or came out of a game's folder."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_tb(error.__traceback__))
    if isinstance(error, GameError) or any(name.startswith("arena_games.") for name in modules):
        return GameError.of(error)
    return None


class ExplainFailures(MiddlewareMixin):
    """Answers in words where a view could not use a game."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, UnavailableError):
            return _refuse(request, str(error))
        if not (failure := as_game_error(error)):
            return None
        told = str(failure).replace("\0", "")
        logger.error("At %s: %s", request.path, told)
        _keep(request.path, told)
        return _refuse(
            request, FAILED, traceback=told if rules.RUN_SERVER.allows(request.user) else ""
        )


def _keep(path: str, error: str) -> None:
    """Store it for staff, in place of any with the same words, and drop the oldest."""
    PageFailure.objects.filter(error=error).delete()
    PageFailure.objects.create(path=path, error=error)
    oldest = PageFailure.objects.order_by("-pk").values_list("pk", flat=True)[FAILURES_KEPT:]
    PageFailure.objects.filter(pk__in=list(oldest)).delete()


def _refuse(request: HttpRequest, reason: str, traceback: str = "") -> HttpResponse:
    if request.path.startswith(PREFIX) or "text/html" not in request.headers.get("Accept", ""):
        return error_response(CONFLICT, reason)
    context = {"reason": reason, "traceback": traceback}
    return render(request, "games/unavailable.html", context, status=CONFLICT)
