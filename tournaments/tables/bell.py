"""Wakes the worker that holds a table. A ring carries no move: the database has that."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from redis import RedisError

from tournaments.jobs.redis_client import redis_client

Wait = Callable[[float], bool]  # waits up to so many seconds, and tells whether the bell rang


def ring(table_id: int) -> bool:
    """Whether a worker heard it."""
    try:
        return bool(redis_client().publish(_channel(table_id), b""))
    except RedisError:
        return False


@contextmanager
def listening(table_id: int) -> Iterator[Wait]:
    with redis_client().pubsub() as subscription:
        subscription.subscribe(_channel(table_id))
        subscription.get_message(timeout=2)  # the confirmation: from now on a ring is heard
        yield lambda seconds: subscription.get_message(timeout=seconds) is not None


def _channel(table_id: int) -> str:
    return f"table:{table_id}"
