"""A worker's exclusive, expiring right to finish one job.

Redis may deliver a message twice, and a worker that seemed dead may come back. Both are harmless,
because every step is an UPDATE conditional on the row's state, which only one contender can win.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Generic
from uuid import uuid4

from django.db import DatabaseError, connection, transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from tournaments.jobs.models import AnyJob, JobStatus

logger = logging.getLogger(__name__)

LEASE_TIME = timedelta(seconds=30)
RENEWALS_PER_LEASE = 6
FIRST_RETRY_DELAY = timedelta(seconds=2)  # doubles with each attempt
MOST_ATTEMPTS = 8


class LeaseLostError(Exception):
    """The job was cancelled, or given to another worker."""


class BetterElsewhereError(Exception):
    """This host lacks what the job needs, and another has it. That costs the job no attempt."""


class Lease(Generic[AnyJob]):
    def __init__(self, job: AnyJob) -> None:
        self.job = job
        self._lost = False

    def check(self) -> None:
        """Cheap enough to call often, so that work which can no longer count stops early."""
        if self._lost:
            raise LeaseLostError

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """The one transaction that stores the job's results. Only the holder gets inside."""
        with transaction.atomic():
            if not self._held().update(status=JobStatus.DONE, lease=None, finished_at=Now()):
                raise LeaseLostError
            yield

    @contextmanager
    def renewed(self) -> Iterator[None]:
        finished = threading.Event()
        renewer = threading.Thread(target=self._renew_until, args=[finished], daemon=True)
        renewer.start()
        try:
            yield
        finally:
            finished.set()
            renewer.join()

    def fail(self, error: str) -> None:
        give_up = self.job.attempts >= MOST_ATTEMPTS
        self._held().update(
            status=JobStatus.PARKED if give_up else JobStatus.WAITING,
            lease=None,
            error=error,
            due_at=Now() + FIRST_RETRY_DELAY * 2 ** (self.job.attempts - 1),
        )

    def hand_back(self) -> None:
        self._held().update(
            status=JobStatus.WAITING, lease=None, attempts=F("attempts") - 1, due_at=Now()
        )

    def _held(self) -> QuerySet[AnyJob]:
        return type(self.job)._default_manager.filter(pk=self.job.pk, lease=self.job.lease)

    def _renew_until(self, finished: threading.Event) -> None:
        while not finished.wait(LEASE_TIME.total_seconds() / RENEWALS_PER_LEASE):
            try:
                self._lost = not self._held().update(due_at=Now() + LEASE_TIME)
            except DatabaseError as error:
                logger.warning("Could not renew the lease on %s: %s", self.job.pk, error)
            finally:
                connection.close()  # this thread's own


def claim(model: type[AnyJob], job_id: int) -> Lease[AnyJob] | None:
    row = model._default_manager.filter(pk=job_id)
    with transaction.atomic():
        won = row.filter(status=JobStatus.WAITING).update(
            status=JobStatus.RUNNING,
            lease=uuid4(),
            attempts=F("attempts") + 1,
            due_at=Now() + LEASE_TIME,
        )
        return Lease(row.get()) if won else None


def work_on(model: type[AnyJob], job_id: int, work: Callable[[Lease[AnyJob]], None]) -> None:
    """Do a job if it is still waiting. `work` stores its results inside `lease.finishing()`."""
    lease = claim(model, job_id)
    if lease is None:
        return
    try:
        with lease.renewed():
            work(lease)
    except LeaseLostError:
        logger.info("%s %s is no longer this worker's", model.__name__, job_id)
    except BetterElsewhereError:
        lease.hand_back()
    except Exception as error:
        logger.exception("%s %s failed, in attempt %s", model.__name__, job_id, lease.job.attempts)
        lease.fail(f"{type(error).__name__}: {error}")
    except BaseException:  # the worker is being stopped
        lease.hand_back()
        raise
