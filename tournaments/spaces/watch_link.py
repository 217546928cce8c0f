"""The link with which a projector or a parent watches a space without an account."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import is_valid_path
from django.utils.crypto import constant_time_compare

from tournaments.spaces.models import Space

# The names of all the addresses that it opens. A new page is closed until it is listed.
WATCHED = {
    *("ladders", "ladder", "ladder-csv", "corrections", "bot", "bot-matches"),
    *("tournaments", "tournament", "tournament-projector"),
    *("tournament-sheet", "tournament-history"),
    *("matches", "match", "records", "replay", "replay-frames"),
    *("manual", "docs", "games", "tools", "tools-file"),
}
COOKIE_SECONDS = 365 * 24 * 60 * 60


def remember(response: HttpResponse, space: Space) -> None:
    """Give the browser the link's code, which each request must bring."""
    response.set_cookie(
        _cookie_name(space),
        space.watch_code,
        max_age=COOKIE_SECONDS,
        path=space.get_absolute_url(),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def is_held(request: HttpRequest, space: Space) -> bool:
    """Whether the browser has opened the space's present link."""
    code = request.COOKIES.get(_cookie_name(space), "")
    return bool(space.watch_code) and constant_time_compare(code, space.watch_code)


def opens(request: HttpRequest, space: Space) -> bool:
    """Whether the request brings the link's code, and asks for something that the link opens."""
    if request.method not in ("GET", "HEAD") or not is_held(request, space):
        return False
    found = is_valid_path(request.path_info, space.urlconf)
    return bool(found and not found.namespace and found.url_name in WATCHED)


def _cookie_name(space: Space) -> str:
    return f"watch-{space.slug}"
