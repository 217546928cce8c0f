"""Wakes the worker that holds a table. A notification has no move: the database does."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from redis import RedisError

from tournaments.storage.redis_client import redis_client

Wait = Callable[[float], bool]  # waits up to so many seconds, and tells whether one came


def notify_worker(table_id: int) -> bool:
    """Notify the table's worker, and return whether one was listening."""
    try:
        return bool(redis_client().publish(_channel(table_id), b""))
    except RedisError:
        return False


@contextmanager
def listening(table_id: int) -> Iterator[Wait]:
    with redis_client().pubsub() as subscription:
        subscription.subscribe(_channel(table_id))
        subscription.get_message(timeout=2)  # the confirmation: from now on none is missed
        yield lambda seconds: subscription.get_message(timeout=seconds) is not None


def _channel(table_id: int) -> str:
    return f"table:{table_id}"
