"""Signing on again, in place of typing a password again."""

import time

from django.http import HttpRequest

SESSION_KEY = "signed_on_again_at"
GOOD_FOR_SECONDS = 5 * 60


def note_confirmation(request: HttpRequest) -> None:
    request.session[SESSION_KEY] = time.time()


def has_confirmed(request: HttpRequest) -> bool:
    return bool(time.time() - request.session.get(SESSION_KEY, 0) < GOOD_FOR_SECONDS)
