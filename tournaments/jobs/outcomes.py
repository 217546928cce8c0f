"""How each attempt at a job ended: one line in the log, and counts in Redis.

Redis may forget the counts, as any Prometheus counter may. In return they cost the same to read
however many matches there are.
"""

import logging
import socket
import time
from collections import Counter
from contextlib import suppress
from enum import StrEnum
from typing import cast

from redis import RedisError

from tournaments.jobs.models import Job
from tournaments.storage.redis_client import redis_client

logger = logging.getLogger(__name__)

ATTEMPTS, SECONDS, DONE_IN_MINUTE = "jobs:attempts", "jobs:seconds", "jobs:done:{}"
MINUTES_KEPT = 60


class JobOutcome(StrEnum):
    DONE = "done"
    FAILED = "failed"  # it will be tried again
    PARKED = "parked"
    POSTPONED = "postponed"  # by an outage
    RETURNED = "returned"  # its worker stops or lacks a language or memory, or it is not its turn
    LOST = "lost"  # it was cancelled, or its lease ran out


LEVELS = {
    JobOutcome.FAILED: logging.ERROR,
    JobOutcome.PARKED: logging.ERROR,
    JobOutcome.POSTPONED: logging.WARNING,
}


def note(job: Job, outcome: JobOutcome, seconds: float, error: Exception | None = None) -> None:
    level = LEVELS.get(outcome, logging.INFO)
    facts = {
        "job": job._meta.model_name,
        "job_id": job.pk,
        "queue": job.queue,
        "outcome": outcome.value,
        "attempt": job.attempts,
        "seconds": round(seconds, 3),
        "host": socket.gethostname(),
    }
    message = "%(job)s %(job_id)s %(outcome)s in attempt %(attempt)s, after %(seconds)s s"
    if error:
        facts["error"] = describe(error)
        message += ": %(error)s"
    traceback = error if level == logging.ERROR else None
    logger.log(level, message, facts, extra=facts, exc_info=traceback)
    with suppress(RedisError), redis_client().pipeline(transaction=False) as counts:
        counts.hincrby(ATTEMPTS, f"{job.queue} {outcome}")
        counts.hincrbyfloat(SECONDS, job.queue, seconds)
        if outcome == JobOutcome.DONE:
            key = DONE_IN_MINUTE.format(_minute())
            counts.hincrby(key, job.queue)
            counts.expire(key, (MINUTES_KEPT + 1) * 60)
        counts.execute()


def describe(error: Exception) -> str:
    """PostgreSQL stores no null character, and an error may quote a bot."""
    return f"{type(error).__name__}: {error}".replace("\0", "")


def attempts() -> dict[tuple[str, str], float]:
    """By queue and outcome."""
    counts = _read(ATTEMPTS)
    return {(key.split()[0], key.split()[1]): count for key, count in counts.items()}


def seconds_worked() -> dict[str, float]:
    return _read(SECONDS)


def done_lately() -> list[Counter[str]]:
    """By queue, for this minute so far and then for each whole minute of the hour before it."""
    now = _minute()
    with redis_client().pipeline(transaction=False) as reads:
        for ago in range(MINUTES_KEPT + 1):
            reads.hgetall(DONE_IN_MINUTE.format(now - ago))
        return [Counter({queue: int(n) for queue, n in each.items()}) for each in reads.execute()]


def _read(key: str) -> dict[str, float]:
    stored = cast(dict[str, str], redis_client().hgetall(key))
    return {field: float(value) for field, value in stored.items()}


def _minute() -> int:
    return int(time.time() // 60)
