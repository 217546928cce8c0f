"""Redis itself, for what Celery and the cache have no words for."""

from functools import cache

from django.conf import settings
from redis import Redis


@cache
def redis_client() -> Redis:
    """It gives up quickly: nothing that it keeps is worth waiting for."""
    return Redis.from_url(settings.REDIS_URL, socket_timeout=2, retry=None, decode_responses=True)
