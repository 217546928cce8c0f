"""Trusting forwarded headers only from the operator's proxies, as anyone else can forge them."""

from ipaddress import IPv4Address, IPv6Address, ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest

from tournaments.web.api_errors import View

Address = IPv4Address | IPv6Address


def trust_own_proxies(view: View) -> View:
    """Middleware that sets REMOTE_ADDR to the client's address, which no header then changes."""

    def middleware(request: HttpRequest) -> HttpResponse:
        meta = request.META
        hops = meta.pop("HTTP_X_FORWARDED_FOR", "").split(",")
        scheme = meta.pop("HTTP_X_FORWARDED_PROTO", "")
        client = _parsed(meta.get("REMOTE_ADDR", ""))
        if scheme and settings.SECURE_SSL_REDIRECT and not _is_proxy(client):
            # A redirect to https would only come back the same way, for ever.
            reason = f"The arena does not trust a proxy at {client}. Add it to ARENA_PROXIES."
            return HttpResponseBadRequest(reason, content_type="text/plain")
        # Some WSGI servers have believed the header already, if it came from loopback.
        meta["wsgi.url_scheme"] = "https" if scheme == "https" and _is_proxy(client) else "http"
        # Each proxy appends the address that it heard from. Whatever stands left of the first
        # untrusted address may be forged.
        while _is_proxy(client) and hops and (earlier := _parsed(hops.pop())):
            client = earlier
            meta["REMOTE_ADDR"] = str(client)
        return view(request)

    return middleware


def _parsed(text: str) -> Address | None:
    try:
        address = ip_address(text.strip())
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _is_proxy(address: Address | None) -> bool:
    return address is not None and any(address in network for network in settings.PROXIES)
