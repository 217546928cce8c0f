"""The way to the provider and back, and the account's page for single sign-on."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.account.utils import get_next_redirect_url
from allauth.decorators import rate_limit
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_GET, require_POST

from tournaments.players import identities
from tournaments.players.authentication import signed_in_player
from tournaments.players.forms import ConfirmedForm
from tournaments.players.models import digest_of
from tournaments.sign_on import arrivals
from tournaments.sign_on.errors import Busy, ProviderError, Stale

logger = logging.getLogger(__name__)

View = Callable[..., HttpResponse]

RETRY_SECONDS = 2
MOST_RETRIES = 20  # a provider's code lasts about a minute


def sign_on_view(view: View) -> View:
    """Decorate a view that exists only with single sign-on, and explain its failures."""

    @never_cache
    @wraps(view)
    def explained(request: HttpRequest) -> HttpResponse:
        if not settings.SIGN_ON:
            raise Http404("This arena has no single sign-on.")
        try:
            return view(request)
        except ProviderError as error:
            logger.error("Single sign-on at %s failed. %s", settings.SIGN_ON.issuer, error)
            return _problem(request, "It does not answer, or it refused the arena.", 502)
        except Busy:
            return _problem(request, "It is slow to answer just now.", 503)
        except ValidationError as error:
            return _problem(request, " ".join(error.messages), 409)

    return explained


@sign_on_view
@require_POST
@rate_limit(action="sign_on")  # type: ignore[untyped-decorator]
def start(request: HttpRequest) -> HttpResponse:
    """Begin to sign in, to use a password link, or to confirm who is signed in."""
    purpose: dict[str, Any] = {
        "next": get_next_redirect_url(request) or "",
        "invitation": request.GET.get("invitation", "")[:100],
    }
    if code := request.POST.get("link"):
        purpose["link"] = digest_of(code.lower())
    elif "confirm" in request.GET and request.user.is_authenticated:
        purpose["confirm"] = request.user.pk
    # On a shared computer, the provider may still know the last person who sat at it.
    return _leave(request, purpose, anew="confirm" in purpose or "link" in purpose)


@sign_on_view
@require_GET
def callback(request: HttpRequest) -> HttpResponse:
    from tournaments.sign_on import protocol

    try:
        purpose, identity = protocol.finish(request)
    except Busy:
        query = request.GET.copy()
        query["waited"] = query.get("waited", "") + "."
        if len(query["waited"]) > MOST_RETRIES:
            raise
        return _forward(request, f"{request.path}?{query.urlencode()}", RETRY_SECONDS)
    except Stale:
        if request.user.is_authenticated:  # they went back, or reloaded
            return redirect("account")
        return _problem(request, "It took too long, or it began in another browser.", 400)
    if identity is None:
        messages.error(request, f"You were not signed in with {settings.SIGN_ON.name}.")
        return arrivals.turn_back(request, purpose)
    return arrivals.receive(request, identity, purpose)


@sign_on_view
@login_required
@sensitive_post_parameters()
@rate_limit(action="reauthenticate")  # type: ignore[untyped-decorator]
def connection(request: HttpRequest) -> HttpResponse:
    """Connect the account to single sign-on, or disconnect it."""
    player = signed_in_player(request)
    identity = identities.identity_of(player)
    form = None if identities.signs_on_only(player) else ConfirmedForm(player, request.POST or None)
    if form and form.is_valid():
        if "disconnect" not in request.POST:
            return _leave(request, {"connect": player.pk}, anew=True)
        identities.disconnect(player)
        messages.success(request, "Only your password opens your account now.")
        return redirect("account")
    return render(request, "sign_on/connection.html", {"identity": identity, "form": form})


def _leave(request: HttpRequest, purpose: dict[str, Any], *, anew: bool) -> HttpResponse:
    from tournaments.sign_on import protocol

    return _forward(request, protocol.begin(request, purpose, anew=anew), 0)


def _forward(request: HttpRequest, address: str, seconds: int) -> HttpResponse:
    """A page that opens `address` by itself.

    A redirect would count as the form's target, which the security policy allows only on this
    site, and a provider may redirect through hosts that no setting names.
    """
    response = render(request, "sign_on/forward.html", {"address": address})
    response["Refresh"] = f"{seconds}; url={address}"
    return response


def _problem(request: HttpRequest, reason: str, status: int) -> HttpResponse:
    return render(request, "sign_on/problem.html", {"reason": reason}, status=status)
