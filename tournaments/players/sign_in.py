"""Limits on guessing passwords that a guesser cannot turn into a lock on the account.

A browser that has signed in under a name before carries a cookie that proves it, and is counted
by itself. Others are counted by address, and only loosely by name.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core import ratelimit
from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils.crypto import constant_time_compare, get_random_string, salted_hmac
from django.utils.module_loading import import_string

from tournaments.players import first_admin
from tournaments.players.authentication import signed_in_player
from tournaments.players.models import Player

View = Callable[..., HttpResponseBase]

COOKIE = "known-browser"
COOKIE_SECONDS = 365 * 24 * 60 * 60
NAMES_PER_BROWSER = 8  # a school's computers are shared
TOO_MANY = "Too many tries. Wait a few minutes, or use a browser that you have signed in on before."


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_password_mismatch": "The username or the password is wrong.",
        "enter_current_password": "That is not your password.",
    }

    def authenticate(self, request: HttpRequest, **credentials: Any) -> Any:
        # The code of a password link is too long to guess, so it needs no limit.
        admin = first_admin.use_one_time_password(credentials["username"], credentials["password"])
        return admin or super().authenticate(request, **credentials)

    def get_login_redirect_url(self, request: HttpRequest) -> Any:
        if first_admin.must_choose_password(signed_in_player(request)):
            return reverse("account_change_password")
        return import_string(settings.FIRST_PAGE)(signed_in_player(request))

    def set_password(self, user: Player, password: str) -> None:
        """Save the password alone, or it would bring back rights that were taken away meanwhile."""
        user.set_password(password)
        user.save(update_fields=["password"])

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        """Refuse a try that is over the limits.

        That counts as no failure, or one address could use up a name's allowance.
        """
        name = credentials["username"].lower()
        attempts = "sign_in_known" if _proof_for(request, name) else "sign_in"
        if not ratelimit.consume(request, action=attempts, key=name) or not all(
            ratelimit.consume(request, action=action, key=key, dry_run=True)
            for action, key in self._failure_counts(request, name).items()
        ):
            raise ValidationError(TOO_MANY)

    def authentication_failed(self, request: HttpRequest, **credentials: Any) -> None:
        for action, key in self._failure_counts(request, credentials["username"].lower()).items():
            ratelimit.consume(request, action=action, key=key)

    def _failure_counts(self, request: HttpRequest, name: str) -> dict[str, str]:
        """The keys under which a failure counts, by their limit in ACCOUNT_RATE_LIMITS."""
        if proof := _proof_for(request, name):
            return {"failed_in_browser": proof}
        return {"failed_at_address": f"{name} {self.get_client_ip(request)}", "failed_name": name}


def remembering_browser(view: View) -> View:
    """Decorate a view that signs a player in, so that it sets the cookie that proves this."""

    @wraps(view)
    def remember(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        before = request.user.pk
        response = view(request, *args, **kwargs)
        if request.user.pk not in (None, before):
            name = request.user.get_username().lower()
            proof = _proof_for(request, name) or _proof(get_random_string(12), name)
            others = [other for other in _proofs(request) if other != proof]
            response.set_cookie(
                COOKIE,
                ".".join([proof, *others][:NAMES_PER_BROWSER]),
                max_age=COOKIE_SECONDS,
                secure=settings.SESSION_COOKIE_SECURE,
                httponly=True,
                samesite="Lax",
            )
        return response

    return remember


def _proofs(request: HttpRequest) -> list[str]:
    proofs = request.COOKIES.get(COOKIE, "").split(".")
    return [proof for proof in proofs if proof][:NAMES_PER_BROWSER]


def _proof_for(request: HttpRequest, name: str) -> str | None:
    for proof in _proofs(request):
        if constant_time_compare(proof, _proof(proof.partition("-")[0], name)):
            return proof
    return None


def _proof(nonce: str, name: str) -> str:
    signature = salted_hmac("known browser", f"{nonce} {name}", algorithm="sha256").hexdigest()
    return f"{nonce}-{signature[:32]}"
