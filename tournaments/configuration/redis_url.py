"""Turns REDIS_URL into Celery's broker settings.

The cache and the arena's own clients read the address with Redis's client library. Celery has a
parser of its own, which reads it differently, so it is given what that library has read.
"""

from typing import Any, NamedTuple
from urllib.parse import quote

from redis.connection import parse_url

# The options of an address that Celery can follow too, besides those that start with "ssl_".
TUNING = (
    "client_name",
    "health_check_interval",
    "retry_on_timeout",
    "socket_connect_timeout",
    "socket_keepalive",
    "socket_timeout",
)
ADDRESS = ("connection_class", "db", "host", "password", "path", "port", "username")


class Broker(NamedTuple):
    url: str
    tls: dict[str, Any] | None
    tuning: dict[str, Any]


def connection_options(url: str) -> dict[str, Any]:
    """The arguments for a pool of connections."""
    return parse_url(url)  # type: ignore[no-untyped-call, no-any-return]


def unsupported_options(url: str) -> list[str]:
    names = connection_options(url).keys() - {*ADDRESS, *TUNING}
    return sorted(name for name in names if not name.startswith("ssl_"))


def broker(url: str) -> Broker:
    options = connection_options(url)
    login = ":".join(quote(options.get(name, ""), safe="") for name in ("username", "password"))
    database = options.get("db", 0)
    if "path" in options:
        address = f"redis+socket://{login}@{quote(options['path'])}?virtual_host={database}"
    else:
        host = f"[{options['host']}]" if ":" in options["host"] else options["host"]
        address = f"redis://{login}@{host}:{options.get('port', 6379)}/{database}"
    tls = {"ssl_cert_reqs": "required", "ssl_check_hostname": True}
    tls |= {name: value for name, value in options.items() if name.startswith("ssl_")}
    tuning = {name: options[name] for name in TUNING if name in options}
    return Broker(address, tls if url.startswith("rediss:") else None, tuning)
