"""The manual, and the tools that it teaches."""

from contextlib import suppress

from django.conf import settings
from django.db import Error
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from tournaments.games.models import KnownGame
from tournaments.pages import manual, manual_search
from tournaments.tools import wheel

REQUIREMENTS = "requirements.txt"
MOST_QUERY = 100


def contents(request: HttpRequest) -> HttpResponse:
    listed, query = _contents(), request.GET.get("q", "").strip()[:MOST_QUERY]
    results = manual_search.search(query, {name for names in listed.values() for name in names})
    context = {"contents": listed, "query": query, "results": results}
    return render(request, "pages/contents.html", context)


def docs(request: HttpRequest, name: str) -> HttpResponse:
    page = manual.page(name, _address(request), _space_path())
    context = {"page": page, "name": name, "contents": _contents()}
    return render(request, "pages/docs.html", context)


def tools(request: HttpRequest) -> HttpResponse:
    filename = wheel.current_filename()
    context = {
        "address": _address(request) + _space_path(),
        "requirements": _file_address(request, REQUIREMENTS),
        "filename": filename,
        "size": len(wheel.wheel(filename)),
    }
    return render(request, "pages/tools.html", context)


@never_cache
def tools_file(request: HttpRequest, name: str) -> HttpResponse:
    """The wheel, or the file that tells pip which wheel is the current one."""
    current = wheel.current_filename()
    if name == REQUIREMENTS:
        return HttpResponse(f"{_file_address(request, current)}\n", "text/plain")
    if name not in (current, wheel.FILENAME):
        raise Http404
    return HttpResponse(wheel.wheel(name), "application/zip")


def _contents() -> dict[str, dict[str, str]]:
    """The rules of a retired game are still served, but not listed."""
    retired = set()
    with suppress(Error):  # the manual is needed most while the database is down
        retired = {f"games/{game.slug}.md" for game in KnownGame.objects.filter(retired=True)}
    return {
        section: listed
        for section, titles in manual.contents().items()
        if (listed := {name: title for name, title in titles.items() if name not in retired})
    }


def _file_address(request: HttpRequest, name: str) -> str:
    return _address(request) + reverse("tools-file", args=[name])


def _space_path() -> str:
    """What follows the server's address in the current space's. For the first, nothing."""
    return reverse("home").rstrip("/")


def _address(request: HttpRequest) -> str:
    return settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")
