"""Serving live pages cheaply, so that many readers never delay an upload."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from threading import BoundedSemaphore
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from redis import RedisError

from tournaments.players.sight import current_sight, seeing
from tournaments.spaces import rules
from tournaments.spaces.privacy import with_own_names
from tournaments.storage.redis_client import quick_redis_client

View = Callable[..., HttpResponse]

NOTHING_NEW = 204  # htmx leaves the page as it is, and asks again at its next turn
SHARED_SECONDS = 2  # no shared page polls sooner, so none goes back to before it was loaded
DRAWN_AT_ONCE = 2  # in each web process, whose other threads stay free

_drawing = BoundedSemaphore(DRAWN_AT_ONCE)


def polled(*, shared: bool | Callable[..., bool]) -> Callable[[View], View]:
    """Decorate a live page's view. A poll gets nothing new while the process is busy with others.

    If the page is `shared`, the polls of a moment get one copy, drawn for the public. Whoever sees
    marks gets their own, as does a player of whom `shared(player, **address)` is false. Where there
    are aliases, the reader's own names are then put back in.
    """

    def decorate(view: View) -> View:
        @never_cache  # or the browser's Back button could show the public's copy
        def poll(request: HttpRequest, **address: Any) -> HttpResponse:
            visitor = request.user
            if not shared or rules.SEE_MARKS.allows(visitor) or _is_personal(request):
                return _draw(view, request, address)
            if visitor.is_authenticated and callable(shared) and not shared(visitor, **address):
                return _draw(view, request, address)
            sight = current_sight()
            with seeing(sight.of_the_public()):
                response = _share(view, request, address)
            response.content = with_own_names(response.content, sight)
            return response

        @wraps(view)
        def page(request: HttpRequest, **address: Any) -> HttpResponse:
            return (poll if "HX-Request" in request.headers else view)(request, **address)

        return page

    return decorate


def name_the_reader(view: View) -> View:
    """Middleware that tells a live page who is signed in now, so it can say when that changes."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = view(request)
        if "HX-Request" in request.headers:
            response["Arena-Player"] = request.user.pk or "nobody"
        return response

    return middleware


def _is_personal(request: HttpRequest) -> bool:
    """Whether the page's rows depend on the reader: only theirs, or a search for their name."""
    sight = current_sight()
    return bool(sight.own) and (sight.hides_results or "q" in request.GET)


def _draw(view: View, request: HttpRequest, address: dict[str, Any]) -> HttpResponse:
    if not _drawing.acquire(blocking=False):
        return HttpResponse(status=NOTHING_NEW)
    try:
        return view(request, **address)
    finally:
        _drawing.release()


def _share(view: View, request: HttpRequest, address: dict[str, Any]) -> HttpResponse:
    key = f"polled:{current_sight().label}{request.get_full_path()}"
    with suppress(RedisError):
        if content := quick_redis_client().get(key):
            return HttpResponse(content)
    response = _draw(view, _from_the_public(request), address)
    if response.status_code == 200:
        with suppress(RedisError):
            quick_redis_client().set(key, response.content, ex=SHARED_SECONDS)
    return response


def _from_the_public(request: HttpRequest) -> HttpRequest:
    """The same poll with no cookie or session, so nothing of its sender's can reach the page."""
    public = HttpRequest()
    public.method, public.path, public.GET = "GET", request.path, request.GET
    public.META = {"QUERY_STRING": request.META.get("QUERY_STRING", ""), "HTTP_HX_REQUEST": "true"}
    public.user = AnonymousUser()
    return public
