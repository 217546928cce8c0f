"""Compresses pages, API answers and text downloads."""

from collections.abc import Callable

from django.conf import settings
from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

TEXT_TYPES = ("text/", "application/json")  # which application/jsonl also starts with
OTHER_SITES = ("cross-site", "same-site")  # as browsers name them in Sec-Fetch-Site

Handler = Callable[[HttpRequest], HttpResponseBase]


def compress(view: Handler) -> Handler:
    gzip = GZipMiddleware(view)

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = view(request)
        if _is_text(response) and not _could_leak_a_secret(request):
            return gzip.process_response(request, response)
        return response

    return middleware


def _is_text(response: HttpResponseBase) -> bool:
    """A file is left as it is, so that it keeps its length and can be asked for in parts."""
    kind = response.get("Content-Type", "")
    return kind.startswith(TEXT_TYPES) and not isinstance(response, FileResponse)


def _could_leak_a_secret(request: HttpRequest) -> bool:
    """Whether another site has made a signed-in browser ask.

    That site could put guesses in the address, and a right one would make the compressed page
    shorter (BREACH). For browsers that do not say who asks, Django pads each answer at random.
    """
    is_signed_in = settings.SESSION_COOKIE_NAME in request.COOKIES
    return is_signed_in and request.headers.get("Sec-Fetch-Site") in OTHER_SITES
