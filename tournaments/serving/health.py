"""Whether the database and Redis answer, and `/healthz`, which tells monitors."""

from django.conf import settings
from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from redis import Redis, RedisError

from tournaments.serving.process_state import services_down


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


@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """Names the services that are down. Their addresses and errors are for the log alone."""
    problems = {"database": database_problem(), "redis": redis_problem()}
    down = [f"{name} down" for name, problem in problems.items() if problem]
    down += filter(None, [services_down.read()])
    return HttpResponse(", ".join(down) or "ok", "text/plain", status=503 if down else 200)
