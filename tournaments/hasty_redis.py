"""Redis for a web request, which would rather do without than wait."""

from functools import cache

from django.conf import settings
from redis import ConnectionPool, Redis

from tournaments.configuration.redis_url import connection_options

PATIENCE_SECONDS = 0.25


def hasty_redis() -> Redis:
    return _client(settings.REDIS_URL)


@cache
def _client(url: str) -> Redis:
    """Its patience holds whatever timeouts the address has."""
    options = connection_options(url)
    options.update(socket_timeout=PATIENCE_SECONDS, socket_connect_timeout=PATIENCE_SECONDS)
    options.update(retry=None, retry_on_timeout=False)
    return Redis.from_pool(ConnectionPool(**options))
