"""Telling workers about jobs. A message holds only an id, so losing one loses nothing."""

import logging
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Now
from kombu.exceptions import OperationalError

from tournaments.celery import app
from tournaments.jobs.hosts import THIS_HOST
from tournaments.jobs.leases import MOST_ATTEMPTS
from tournaments.jobs.models import UNDER_WAY, Job, JobStatus, job_models
from tournaments.jobs.queues import SCHEDULE
from tournaments.jobs.routing import WorkingHosts, needs_of, own_lane
from tournaments.spaces.current import everywhere

logger = logging.getLogger(__name__)

DELIVERY_TIME = timedelta(seconds=5)
MOST_RESENT_AT_ONCE = 500


def announce(*jobs: Job) -> None:
    """Send messages once these rows, all of one model, are committed and so visible to workers."""

    def send() -> None:
        rows = type(jobs[0])._base_manager.filter(pk__in=[job.pk for job in jobs])
        needs, working_hosts = needs_of(rows), WorkingHosts()
        for job in jobs:
            for lane in working_hosts.lanes(job.queue, needs[job.pk]):
                _send(job.queue, lane, [job.pk])

    transaction.on_commit(send, robust=True)


def wake_scheduler() -> None:
    """Have a match that awaits its turn looked at once it is committed, not at the next chore."""

    def send() -> None:
        with suppress(OperationalError):
            app.send_task(SCHEDULE, expires=DELIVERY_TIME.total_seconds())

    transaction.on_commit(send, robust=True)


@everywhere()
def sweep() -> None:
    """Take jobs back from workers that went silent, and replace the messages that Redis lost."""
    working_hosts = WorkingHosts()
    for model in job_models():
        overdue = model._default_manager.filter(
            model.RELEASED, status__in=UNDER_WAY, due_at__lte=Now()
        )
        if queues := set(overdue.order_by().values_list("queue", flat=True).distinct()):
            _expire_leases(model)
            for queue in queues:
                _resend(model, queue, working_hosts)


def queue_length(queue: str) -> int:
    """How many of its messages wait for this host."""
    return _lane_length(str(queue)) + _lane_length(own_lane(queue, THIS_HOST))


def _lane_length(lane: str) -> int:
    with app.producer_or_acquire() as producer:
        return int(producer.channel.queue_declare(lane).message_count)


def _expire_leases(model: type[Job]) -> None:
    expired = model._default_manager.filter(status=JobStatus.RUNNING, due_at__lt=Now())
    if expired.exists():  # on SQLite even an UPDATE of nothing waits for the write lock
        release = {"lease": None, "error": "The worker stopped answering."}
        hopeless = expired.filter(attempts__gte=MOST_ATTEMPTS)
        hopeless.update(status=JobStatus.PARKED, memory_needed_mb=None, **release)
        expired.filter(attempts__lt=MOST_ATTEMPTS).update(status=JobStatus.WAITING, **release)


def _resend(model: type[Job], queue: str, working_hosts: WorkingHosts) -> None:
    waiting = model._default_manager.filter(model.RELEASED, status=JobStatus.WAITING, queue=queue)
    oldest_first = waiting.order_by("due_at", "pk").annotate(overdue=Q(due_at__lte=Now()))
    overdue = dict(oldest_first.values_list("pk", "overdue"))
    if not any(overdue.values()):
        return
    needs = needs_of(waiting)
    lanes_for = {
        kind: working_hosts.lanes(queue, kind) for kind in {needs[job_id] for job_id in overdue}
    }
    expected = defaultdict(list)
    for job_id in overdue:
        for lane in lanes_for[needs[job_id]]:
            expected[lane].append(job_id)
    for lane, job_ids in expected.items():
        # Sending only as many as are missing keeps a long lane from filling up with copies.
        # Lanes are first in, first out, so a job without a message soon becomes the oldest.
        missing = min(len(job_ids) - _lane_length(lane), MOST_RESENT_AT_ONCE)
        if missing > 0 and (lost := [job_id for job_id in job_ids[:missing] if overdue[job_id]]):
            waiting.filter(pk__in=lost).update(due_at=Now() + DELIVERY_TIME)
            _send(queue, lane, lost)


def _send(queue: str, lane: str, job_ids: Iterable[int]) -> None:
    try:
        for job_id in job_ids:
            app.send_task(str(queue), args=[job_id], queue=lane)
    except OperationalError as error:
        logger.warning("Redis took no message for %s; the sweep will resend it: %s", queue, error)
