"""Telling workers about jobs. A message holds only an id, so losing one loses nothing."""

import logging
from collections.abc import Sequence
from datetime import timedelta

from django.apps import apps
from django.db import transaction
from django.db.models.functions import Now
from kombu.exceptions import OperationalError

from tournaments.celery import app
from tournaments.jobs.leases import MOST_ATTEMPTS
from tournaments.jobs.models import Job, JobStatus
from tournaments.jobs.queues import Queue

logger = logging.getLogger(__name__)

DELIVERY_TIME = timedelta(seconds=5)
MOST_RESENT_AT_ONCE = 500


def announce(job: Job) -> None:
    """Send the job's message once its row is committed, and so visible to workers."""
    transaction.on_commit(lambda: _send(job.queue, [job.pk]))


def sweep() -> None:
    """Take jobs back from workers that went silent, and replace the messages that Redis lost."""
    for model in apps.get_models():
        if issubclass(model, Job):
            _expire_leases(model)
            for queue in Queue:
                _resend(model, queue)


def queue_length(queue: str) -> int:
    with app.producer_or_acquire() as producer:
        return int(producer.channel.queue_declare(queue).message_count)


def _expire_leases(model: type[Job]) -> None:
    expired = model._default_manager.filter(status=JobStatus.RUNNING, due_at__lt=Now())
    release = {"lease": None, "error": "The worker stopped answering."}
    expired.filter(attempts__gte=MOST_ATTEMPTS).update(status=JobStatus.PARKED, **release)
    expired.filter(attempts__lt=MOST_ATTEMPTS).update(status=JobStatus.WAITING, **release)


def _resend(model: type[Job], queue: Queue) -> None:
    waiting = model._default_manager.filter(status=JobStatus.WAITING, queue=queue)
    rows = waiting.count()
    # Sending only as many as are missing keeps a long queue from filling up with copies.
    # Queues are first in, first out, so a job without a message soon becomes the oldest.
    missing = min(rows - queue_length(queue), MOST_RESENT_AT_ONCE) if rows else 0
    if missing > 0:
        overdue = waiting.filter(due_at__lte=Now()).order_by("due_at", "pk")
        job_ids = list(overdue.values_list("pk", flat=True)[:missing])
        waiting.filter(pk__in=job_ids).update(due_at=Now() + DELIVERY_TIME)
        _send(queue, job_ids)


def _send(queue: str, job_ids: Sequence[int]) -> None:
    try:
        for job_id in job_ids:
            app.send_task(str(queue), args=[job_id], queue=str(queue))
    except OperationalError as error:
        logger.warning("Redis took no message for %s; the sweep will resend it: %s", queue, error)
