from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from tournaments.web import api_errors


@contextmanager
def telling_refusals(request: HttpRequest) -> Iterator[None]:
    """Show a ValidationError on the next page, as when a button is pressed too late."""
    try:
        yield
    except ValidationError as refusal:
        messages.error(request, " ".join(refusal.messages))


def refusal(request: HttpRequest, status: int, reason: str) -> HttpResponse:
    """A page with the reason, or for the API its JSON."""
    if request.path.startswith(api_errors.PREFIX):
        return api_errors.error_response(status, reason)
    return render(request, "refused.html", {"reason": reason}, status=status)
