"""Finding a request's space, and keeping outsiders from a private one."""

from collections.abc import Iterator
from typing import Any, cast

from django.contrib.auth.models import AnonymousUser
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.template.response import TemplateResponse
from django.utils.deprecation import MiddlewareMixin
from django.utils.functional import SimpleLazyObject

from tournaments.players.models import Token, Visitor
from tournaments.players.sight import EVERYTHING, Sight, seeing
from tournaments.spaces import rules, watch_link
from tournaments.spaces.addresses import SpaceURLs, needs_no_space, slug_in
from tournaments.spaces.current import current_space, everywhere, within
from tournaments.spaces.models import MembersSee, Space
from tournaments.spaces.models.space import FIRST_SPACE_ID
from tournaments.spaces.privacy import sight_of
from tournaments.web import api_errors
from tournaments.web.api_errors import View

ADMIN = "/admin/"
NO_SUCH_SPACE = "There is no such space, or you are not one of its members."


def enter_space(view: View) -> View:
    """Middleware that answers each request within its space, which is also `request.space`."""

    def middleware(request: HttpRequest) -> HttpResponse:
        slug = slug_in(request.path)
        with within(FIRST_SPACE_ID):
            vars(request)["space"] = SimpleLazyObject(current_space)
            if slug is None and needs_no_space(request.path):
                return view(request)  # with no query, as /healthz must answer without a database
            space = current_space() if slug is None else _named(slug)
            if not (space and (sight := _admit(request, space))):
                return _refuse(request, space)
        vars(request).update(space=space)
        if slug:
            vars(request).update(urlconf=SpaceURLs(slug))
        with within(space), seeing(sight):
            response = view(request)
        if isinstance(response, StreamingHttpResponse):
            chunks = cast(Iterator[bytes], response.streaming_content)
            response.streaming_content = _made_within(space, sight, chunks)
        return response

    return middleware


class AdminSeesAllSpaces(MiddlewareMixin):
    """Runs the admin's views `everywhere`, but not its error pages, which have a space's frame."""

    def process_view(self, request: HttpRequest, view: Any, args: Any, address: Any) -> Any:
        if not request.path.startswith(ADMIN):
            return None
        with everywhere():
            response = view(request, *args, **address)
            return response.render() if isinstance(response, TemplateResponse) else response


def _named(slug: str) -> Space | None:
    return Space.objects.filter(slug=slug, erasing=False).first()


def _admit(request: HttpRequest, space: Space) -> Sight | None:
    """What the visitor may see in the space. None if they may not come in."""
    if space.is_public and space.members_see == MembersSee.NAMES:
        return EVERYTHING  # whoever they are, which saves a query
    visitor = _visitor(request)
    if rules.TAKE_PART.allows(visitor, space):
        return sight_of(visitor, space)
    if watch_link.opens(request, space):
        return sight_of(visitor, space, is_watching=True)
    return sight_of(visitor, space) if space.is_public else None


def _visitor(request: HttpRequest) -> Visitor:
    """Who asks: for the API by their token, and for a page by their session."""
    if not request.path.startswith(api_errors.PREFIX):
        return request.user
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return (scheme.lower() == "bearer" and Token.objects.holder(token)) or AnonymousUser()


def _refuse(request: HttpRequest, space: Space | None) -> HttpResponse:
    """The one answer both for a private space and for one that does not exist."""
    if space and request.path == space.get_absolute_url() and watch_link.is_held(request, space):
        return redirect(space.reverse("ladders"))  # the home page is for members
    if request.path.startswith(api_errors.PREFIX):
        if _visitor(request).is_anonymous:
            return api_errors.token_needed()
        return api_errors.error_response(404, NO_SUCH_SPACE)
    if request.user.is_anonymous:
        return redirect_to_login(request.get_full_path())
    return render(request, "404.html", status=404)


def _made_within(space: Space, sight: Sight, chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Make each chunk in the space, as the server asks for it later and on another thread."""
    while True:
        with within(space), seeing(sight):
            chunk = next(chunks, None)
        if chunk is None:
            return
        yield chunk
