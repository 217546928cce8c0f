"""Whether the database and Redis answer."""

from django.conf import settings
from django.db import DatabaseError, connection
from redis import Redis, RedisError


def database_problem() -> str | None:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError as error:
        return f"The database does not answer: {error}"
    return None


def redis_problem() -> str | None:
    try:
        with Redis.from_url(settings.REDIS_URL, socket_timeout=2, retry=None) as redis:
            redis.ping()
    except RedisError as error:
        return f"Redis does not answer: {error}"
    return None
