"""Refusals that come before any view reads the request."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from tournaments.serving.web.limits import largest_body_bytes
from tournaments.web.api_errors import View
from tournaments.web.refusals import refusal


def refuse_bad_requests(view: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        if is_too_big(request):  # Django would first write a body of any size to disk
            return refusal(request, 413, f"An upload may be {settings.UPLOAD_MB} MB at most.")
        # PostgreSQL raises an error when asked about text with this character.
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return refusal(request, 400, "The address has a null character in it.")
        return view(request)

    return middleware


def is_too_big(request: HttpRequest) -> bool:
    length = request.headers.get("Content-Length", "")
    return length.isdecimal() and int(length) > largest_body_bytes()
