"""How many requests the API answers in each minute of the clock."""

from time import time

from django.conf import settings
from django.http import HttpRequest
from ninja.throttling import BaseThrottle
from redis import RedisError

from tournaments.storage.redis_client import quick_redis_client

MINUTE = 60
SHARES_OF_AN_ADDRESS = 5  # a whole class may share one address, and read without tokens


class RequestsPerMinute(BaseThrottle):
    """Limits the requests of each player, whichever token they use.

    Ninja's own throttle is not used, as its counts race and fail without Redis.
    """

    def allow_request(self, request: HttpRequest) -> bool:
        limit = settings.API_REQUESTS_PER_MINUTE
        if request.user.is_authenticated:
            return _count(f"player:{request.user.pk}") <= limit
        return _count(f"address:{request.META['REMOTE_ADDR']}") <= limit * SHARES_OF_AN_ADDRESS

    def wait(self) -> float:
        return MINUTE - time() % MINUTE


def _count(sender: str) -> int:
    """Count a request. While Redis is down nobody is counted, and so everybody is served."""
    key = f"api-requests:{time() // MINUTE:.0f}:{sender}"
    commands = quick_redis_client().pipeline()
    commands.incr(key)
    commands.expire(key, MINUTE)
    try:
        count, _ = commands.execute()
    except RedisError:
        return 0
    return int(count)
