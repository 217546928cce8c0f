"""Readers of a setting's text. Each raises a ValueError that ends the sentence "NAME …".

None repeats text that may hold a password, since the sentence goes into logs.
"""

from collections.abc import Callable
from email.utils import parseaddr
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from urllib.parse import SplitResult, urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.http.request import split_domain_port
from redis import ConnectionPool, RedisError

from tournaments.configuration.redis_url import unsupported_options

Network = IPv4Network | IPv6Network

LARGEST_NUMBER = 1_000_000
LEAST_DIFFERENT_CHARACTERS = 5
MAKE_A_SECRET = "make one with `openssl rand -hex 32`"
# Endings that no name on the internet has.
LOCAL_DOMAINS = (".local", ".localhost", ".localdomain", ".lan", ".home.arpa", ".internal", ".test")


def number(least: int, most: int = LARGEST_NUMBER) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= most:
            raise ValueError(f"is {text!r}: set it to a whole number from {least} to {most}")
        return int(text)

    return read


def one_of(*words: str) -> Callable[[str], str]:
    def read(text: str) -> str:
        if text.lower() not in words:
            raise ValueError(f"is {text!r}: set it to {', '.join(words[:-1])} or {words[-1]}")
        return text.lower()

    return read


def secret(shortest: int) -> Callable[[str], str]:
    def read(text: str) -> str:
        if len(text) < shortest or len(set(text)) < LEAST_DIFFERENT_CHARACTERS:
            raise ValueError(f"is too easy to guess (under {shortest} characters): {MAKE_A_SECRET}")
        if not text.isascii() or not text.isprintable():
            raise ValueError(f"has characters other than printable ASCII: {MAKE_A_SECRET}")
        return text

    return read


def networks(text: str) -> tuple[Network, ...]:
    try:
        found = tuple(ip_network(each, strict=False) for each in text.replace(",", " ").split())
    except ValueError:
        raise ValueError(
            f"is {text!r}: list addresses or networks, such as 10.0.0.5,172.16.0.0/12"
        ) from None
    if any(network.prefixlen == 0 for network in found):
        raise ValueError("would let anyone forge their address: list only your own proxies")
    return found


def public_url(text: str) -> str:
    """The address in the form that a browser sends as Origin."""
    example = "https://arena.example.org"
    url = _split(text, ("http", "https"), example)
    if url.path.strip("/") or url.query or url.fragment or "@" in url.netloc:
        raise ValueError(f"has more than a host and port: give the arena its own, as in {example}")
    host, _ = split_domain_port(url.netloc)
    if not host or host in ("0.0.0.0", "[::]"):
        raise ValueError(f"names no host that a browser can open: write it like {example}")
    usual_port = url.port in (None, {"http": 80, "https": 443}[url.scheme])
    return f"{url.scheme}://{host}{'' if usual_port else f':{url.port}'}"


def database_url(text: str) -> str:
    example = "postgresql://arena:PASSWORD@db.example.org/arena"
    url = _split(text, ("postgresql", "postgres", "sqlite"), example)
    if url.path.strip("/") in ("", ":memory:"):
        raise ValueError(f"names no database: write it like {example}")
    return text


def redis_url(text: str) -> str:
    example = "redis://:PASSWORD@redis.example.org/0"
    url = _split(text, ("redis", "rediss", "unix"), example)
    if url.scheme != "unix" and not (url.hostname and (url.path.strip("/") or "0").isdecimal()):
        raise ValueError(f"needs a host, and at most a number after it: write it like {example}")
    if url.scheme == "unix" and (url.hostname or not url.path):
        raise ValueError("needs a socket's whole path: write it like unix:///run/redis.sock?db=0")
    try:
        ConnectionPool.from_url(text).make_connection()  # checks the options; connects to nothing
    except (TypeError, ValueError, RedisError):
        raise ValueError(f"has an option that Redis's client refuses: try {example}") from None
    if names := unsupported_options(text):
        raise ValueError(f"has an option that Celery cannot follow: leave out {names[0]}")
    return text


def mail_url(text: str) -> str:
    example = "smtp+tls://USER:PASSWORD@mail.example.org:587"
    url = _split(text, ("smtp+tls", "smtp+ssl", "smtp"), example)
    if not url.hostname or not url.port:
        raise ValueError(f"needs a host and a port: write it like {example}")
    if url.scheme == "smtp" and not is_local(url.hostname):
        raise ValueError(f"would send password links unencrypted: write it like {example}")
    return text


def mail_address(text: str) -> str:
    try:
        validate_email(parseaddr(text)[1])
    except ValidationError:
        raise ValueError(f"is {text!r}: set it to an address such as arena@example.org") from None
    return text


def issuer(text: str) -> str:
    example = "https://login.example.org/realms/school"
    url = _split(text, ("https", "http"), example)
    if not url.hostname or url.query or url.fragment or "@" in url.netloc:
        raise ValueError(f"is not a provider's address: write it like {example}")
    if not is_encrypted_or_local(text):
        raise ValueError(f"would send the arena's secret unencrypted: write it like {example}")
    return text.removesuffix("/.well-known/openid-configuration").rstrip("/")


def is_encrypted_or_local(address: str) -> bool:
    url = urlsplit(address)
    return url.scheme == "https" or (url.scheme == "http" and is_local(url.hostname or "?."))


def is_local(host: str) -> bool:
    try:
        return not ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(LOCAL_DOMAINS)


def _split(text: str, schemes: tuple[str, ...], example: str) -> SplitResult:
    if not text.startswith(tuple(f"{scheme}://" for scheme in schemes)):
        starts = " or ".join(f"{scheme}://" for scheme in schemes)
        raise ValueError(f"does not start with {starts}: write it like {example}")
    try:
        url = urlsplit(text)
        _ = url.port  # parsed only when it is read
    except ValueError:
        cure = ", with any / ? # [ ] of a password percent-encoded" if "@" in example else ""
        raise ValueError(f"has a malformed host or port: write it like {example}{cure}") from None
    return url
