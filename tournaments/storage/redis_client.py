"""Clients for Redis itself, for what Celery and the cache cannot do."""

from functools import cache

from django.conf import settings
from redis import ConnectionPool, Redis

from tournaments.configuration.redis_url import connection_options

QUICK_TIMEOUT_SECONDS = 0.25


@cache
def redis_client() -> Redis:
    """The usual client. It gives up quickly, as nothing in Redis is worth waiting for."""
    return Redis.from_url(settings.REDIS_URL, socket_timeout=2, retry=None, decode_responses=True)


def quick_redis_client() -> Redis:
    """A client for a web request, which would rather do without Redis than wait."""
    return _quick_client(settings.REDIS_URL)


@cache
def _quick_client(url: str) -> Redis:
    """A client whose timeouts override any that the address has."""
    options = connection_options(url)
    options.update(
        socket_timeout=QUICK_TIMEOUT_SECONDS, socket_connect_timeout=QUICK_TIMEOUT_SECONDS
    )
    options.update(retry=None, retry_on_timeout=False)
    return Redis.from_pool(ConnectionPool(**options))
