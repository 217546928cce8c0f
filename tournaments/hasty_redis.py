"""Redis for a web request, which would rather do without than wait."""

from functools import cache

from django.conf import settings
from redis import Redis

PATIENCE_SECONDS = 0.25


def hasty_redis() -> Redis:
    return _client(settings.REDIS_URL)


@cache
def _client(url: str) -> Redis:
    return Redis.from_url(
        url, socket_timeout=PATIENCE_SECONDS, socket_connect_timeout=PATIENCE_SECONDS, retry=None
    )
