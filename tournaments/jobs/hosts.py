"""This host's row, from joining an arena to leaving it."""

import socket
from datetime import timedelta
from uuid import uuid4

from django.db.models import QuerySet
from django.db.models.functions import Now

from tournaments.jobs import memory
from tournaments.jobs.models import Host
from tournaments.storage.redis_client import redis_client

# Names repeat, between containers and between two `arena worker`s on one machine. This key is made
# before the workers are forked, so that they share it.
THIS_HOST = uuid4()
FORGOTTEN_AFTER = timedelta(hours=1)


def report(**facts: object) -> None:
    facts |= {
        "name": socket.gethostname(),
        "bot_memory_mb": memory.budget_mb(),
        "reported_at": Now(),
    }
    Host.objects.update_or_create(key=THIS_HOST, defaults=facts)


def leave() -> None:
    _forget(Host.objects.filter(key=THIS_HOST))


def forget_silent_hosts() -> None:
    _forget(Host.objects.filter(reported_at__lt=Now() - FORGOTTEN_AFTER))


def _forget(hosts: QuerySet[Host]) -> None:
    redis = redis_client()
    for host in hosts:
        host.delete()
        for key in redis.scan_iter(f"*{host.key.hex}*", count=1000):  # its lanes
            redis.delete(key)
