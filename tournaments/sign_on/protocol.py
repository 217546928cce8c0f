"""Talking to the provider, through django-allauth.

This loads an HTTP client and a JWT library, so only an arena with single sign-on imports it.
"""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import BoundedSemaphore
from typing import Any

from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.models import SocialApp
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.conf import settings
from django.core.cache import cache
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.urls import reverse
from requests import RequestException

from tournaments.configuration.values import is_encrypted_or_local
from tournaments.players.identities import PROVIDER, Identity
from tournaments.sign_on.errors import Busy, ProviderError, Stale

CALLS_AT_ONCE = 3  # in each web process, whose other threads stay free if the provider hangs
DISCOVERY_SECONDS = 60 * 60
CLOCKS_DIFFER_SECONDS = 120
ENDPOINTS = ("issuer", "authorization_endpoint", "token_endpoint", "jwks_uri")

_calling = BoundedSemaphore(CALLS_AT_ONCE)


class Adapter(OpenIDConnectOAuth2Adapter):  # type: ignore[misc]
    def get_provider(self) -> "Provider":
        return Provider(self.request)

    def get_callback_url(self, request: HttpRequest, app: SocialApp) -> str:
        return redirect_address()

    @property
    def openid_config(self) -> Any:
        return cache.get_or_set(_discovery_key(), discover, DISCOVERY_SECONDS)


class Provider(OpenIDConnectProvider):  # type: ignore[misc]
    oauth2_adapter_class = Adapter

    def __init__(self, request: HttpRequest) -> None:
        configured = settings.SIGN_ON
        app = SocialApp(
            provider=self.id,
            provider_id=PROVIDER,
            client_id=configured.client_id,
            secret=configured.client_secret,
            settings={"scope": configured.scopes, "oauth_pkce_enabled": True},
        )
        super().__init__(request, app)

    def extract_common_fields(self, data: Any) -> dict[str, str]:
        return {}  # `Identity` reads the claims

    def extract_email_addresses(self, data: Any) -> list[object]:
        return []


def redirect_address() -> str:
    return f"{settings.PUBLIC_URL}{reverse('sign-on-callback')}"


def discover() -> dict[str, Any]:
    """Fetch and check the provider's description of itself."""
    with _failing_in_words(), get_adapter().get_requests_session() as session:
        response = session.get(f"{settings.SIGN_ON.issuer}/.well-known/openid-configuration")
        response.raise_for_status()
        found = dict(response.json())
        addresses = [found[name] for name in ENDPOINTS]
        addresses += filter(None, [found.get("userinfo_endpoint")])
        # The ID token is believed because it comes straight from the provider, over TLS.
        if not all(map(is_encrypted_or_local, addresses)):
            raise ProviderError("It names an address that does not start with https://.")
    return found


def begin(request: HttpRequest, purpose: dict[str, Any], *, anew: bool = False) -> str:
    """Keep `purpose` in the session, and return the provider's address for the browser to open.

    With `anew`, the provider must ask for the person's credentials even if it knows them.
    """
    if not cache.has_key(_discovery_key()):
        with _turn():
            cache.set(_discovery_key(), discover(), DISCOVERY_SECONDS)
    nonce = secrets.token_urlsafe(16)
    asked = {"nonce": nonce} | ({"prompt": "login", "max_age": "0"} if anew else {})
    response = Provider(request).redirect(
        request,
        "login",
        data=purpose,
        auth_params=asked,
        nonce=nonce,
        not_before=time.time() - CLOCKS_DIFFER_SECONDS if anew else 0,
    )
    return str(response.url)


def finish(request: HttpRequest) -> tuple[dict[str, Any], Identity | None]:
    """The purpose that `begin` kept, and who came back: nobody, if the provider refused them.

    After `Busy`, the same request can be made again.
    """
    provider = Provider(request)
    denied = request.GET.get("error") == "access_denied"
    with _turn():
        try:
            state = provider.unstash_redirect_state(request, request.GET.get("state", ""))
        except PermissionDenied:
            if denied:  # some providers leave the state out of a refusal
                return {}, None
            raise Stale from None
        if denied:
            return state["data"], None
        if "code" not in request.GET:
            said = [request.GET.get(name, "")[:200] for name in ("error", "error_description")]
            raise ProviderError(f"It answered with the error {said[0]!r}: {said[1]!r}.")
        with _failing_in_words():
            return state["data"], Identity.from_claims(_claims(provider, state))


def _claims(provider: Provider, state: dict[str, Any]) -> dict[str, Any]:
    request, app = provider.request, provider.app
    adapter = provider.get_oauth2_adapter(request)
    app.settings["fetch_userinfo"] = "userinfo_endpoint" in adapter.openid_config
    client = adapter.get_client(request, app)
    answer = adapter.get_access_token_data(request, app, client, state["pkce_code_verifier"])
    login = adapter.complete_login(request, app, adapter.parse_token(answer), response=answer)
    token, more = login.account.extra_data["id_token"], login.account.extra_data.get("userinfo")
    if token.get("nonce") != state["nonce"] or (more and more["sub"] != token["sub"]):
        raise ProviderError("Its ID token is for another sign-in.")
    if token.get("auth_time", state["not_before"]) < state["not_before"]:
        raise ProviderError("It did not ask the person to sign in again.")
    claims = dict(token)
    if more and more.get("email", token.get("email")) != token.get("email"):
        claims.pop("email_verified", None)  # that was said of the other address
    return claims | (more or {}) | {"iss": token["iss"]}


def _discovery_key() -> str:
    return f"sign-on:{settings.SIGN_ON.issuer}"


@contextmanager
def _turn() -> Iterator[None]:
    """Take a turn to call the provider. To wait for one would hold a thread too."""
    if not _calling.acquire(blocking=False):
        raise Busy
    try:
        yield
    finally:
        _calling.release()


@contextmanager
def _failing_in_words() -> Iterator[None]:
    try:
        yield
    except OAuth2Error as error:
        cause = f" ({error.__cause__})" if error.__cause__ else ""
        raise ProviderError(f"It refused the arena: {str(error)[:300]}{cause}") from error
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise ProviderError(f"Its answer is not OpenID Connect: {error!r}.") from error
    except RequestException as error:
        raise ProviderError(f"It does not answer as it should: {error}") from error
