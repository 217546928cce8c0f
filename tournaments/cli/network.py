"""The proxy and the certificates with which this machine reaches an arena."""

import ssl
from urllib.request import getproxies, proxy_bypass

import certifi
import httpx
import truststore

from tournaments.cli.terminal import refuse


def certificates() -> ssl.SSLContext:
    """The certificates to trust: the system's, perhaps with a school's own, and the public ones."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(certifi.where())
    return context


def proxy_for(url: httpx.URL) -> httpx.Proxy | None:
    """The proxy for this address.

    No other is read, as httpx would fail on a bad proxy that it was never going to use.
    """
    proxies = getproxies()
    kind = url.scheme if proxies.get(url.scheme) else "all"
    if not proxies.get(kind) or any(map(proxy_bypass, (url.host, url.netloc.decode()))):
        return None
    scheme, _, rest = proxies[kind].rpartition("://")
    scheme = {"": "http", "socks": "socks5"}.get(scheme, scheme)  # as GNOME writes it
    try:
        return httpx.Proxy(f"{scheme}://{rest}")
    except (ValueError, httpx.InvalidURL):
        refuse(
            f"The proxy in {kind.upper()}_PROXY cannot be used. Write it like http://HOST:PORT or "
            f"socks5://HOST:PORT, or set NO_PROXY={url.host} to go without it."
        )


def advice(error: Exception, proxy: httpx.Proxy | None) -> str:
    """What to do about a request that got no answer."""
    if _is_about_certificate(error):
        return (
            "This machine does not accept its certificate. If it is your school's own, add that "
            "to the system's certificates."
        )
    if proxy:
        return (
            f"The request went through the proxy at {proxy.url}. "
            "To go without it, put the arena's host in NO_PROXY."
        )
    return "Choose another with `arena login` or ARENA_URL."


def _is_about_certificate(error: BaseException | None) -> bool:
    return error is not None and (
        isinstance(error, ssl.SSLCertVerificationError)
        or _is_about_certificate(error.__cause__ or error.__context__)
    )
