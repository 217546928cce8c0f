"""A worker's exclusive, expiring right to finish one job.

Redis may deliver a message twice, and a worker that seemed dead may come back. Both are harmless,
because every step is an UPDATE conditional on the row's state, which only one contender can win.
"""

import logging
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from typing import Generic
from uuid import uuid4

from django.db import Error, connection, transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Greatest, Now

from arena_game import GameError
from engine.building import NotInstalledError
from engine.sandbox import SandboxError
from tournaments.games.failures import as_game_error
from tournaments.games.known import UnavailableError
from tournaments.jobs import memory, sandbox
from tournaments.jobs.memory import NotEnoughMemoryError
from tournaments.jobs.models import UNDER_WAY, AnyJob, Host, JobStatus
from tournaments.jobs.outages import is_outage
from tournaments.jobs.outcomes import JobOutcome, describe, note
from tournaments.spaces.current import within

logger = logging.getLogger(__name__)

LEASE_TIME = timedelta(seconds=30)
RENEWALS_PER_LEASE = 6
FIRST_RETRY_DELAY = timedelta(seconds=2)  # doubles with each attempt
MOST_ATTEMPTS = 8
MOST_ATTEMPTS_AT_A_GAME_ERROR = 3  # waiting mends no game, but other moves may avoid its error
OUTAGE_DELAY = timedelta(seconds=5)
RECONNECT_SECONDS = 1
ONE_ATTEMPT_FEWER = Greatest(F("attempts") - 1, 0)


class LeaseLostError(Exception):
    """The job was cancelled, or given to another worker."""


class BetterElsewhereError(Exception):
    """This host lacks what the job needs, and another has it. That costs the job no attempt."""


class Lease(Generic[AnyJob]):
    def __init__(self, job: AnyJob) -> None:
        self.job = job
        self.is_done = False
        self.met_outage = False  # in its last renewals
        self._lost = False

    @property
    def is_last_attempt(self) -> bool:
        return self.job.attempts >= MOST_ATTEMPTS

    def check(self) -> None:
        """Raises LeaseLostError if the job can no longer count. It is cheap, so call it often."""
        if self._lost:
            raise LeaseLostError

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """The one transaction that stores the job's results. Only the holder gets inside."""
        with transaction.atomic():
            if not self._held().update(status=JobStatus.DONE, lease=None, finished_at=Now()):
                raise LeaseLostError
            yield
        self.is_done = True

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

    @contextmanager
    def with_memory(self) -> Iterator[None]:
        """Wait until this host has memory for the job's bots, if it runs any."""
        if not self.job.VERSIONS:
            yield
            return
        with memory.share(self.job.memory_needed_mb, self._wait_for_memory):
            self._say_if_waiting(False)
            yield

    def fail(self, error: str, *, for_good: bool = False) -> None:
        self._held().update(
            status=JobStatus.PARKED if for_good else JobStatus.WAITING,
            lease=None,
            error=error,
            memory_needed_mb=None if for_good else self.job.memory_needed_mb,
            due_at=Now() + FIRST_RETRY_DELAY * 2 ** (self.job.attempts - 1),
        )

    def hand_back(self) -> None:
        self._held().update(
            status=JobStatus.WAITING, lease=None, attempts=ONE_ATTEMPT_FEWER, due_at=Now()
        )

    @transaction.atomic
    def ask_for_memory(self, needed_mb: int) -> None:
        self._held().update(memory_needed_mb=needed_mb)
        self.hand_back()

    def park_as_too_large(self, error: NotEnoughMemoryError) -> None:
        reason = (
            f"{error} No host of this arena has more than {_largest_budget_mb():,} MB for bots. "
            "Staff can add memory and try again, or withdraw the largest bot from its tournament."
        )
        self._held().update(
            status=JobStatus.PARKED, lease=None, error=reason, memory_needed_mb=error.needed_mb
        )

    @transaction.atomic
    def postpone(self, error: str) -> None:
        """Puts the job off after an outage. That costs no attempt, even if the lease has ended."""
        self._held().update(
            status=JobStatus.WAITING, lease=None, error=error, due_at=Now() + OUTAGE_DELAY
        )
        same_job = self._row().filter(created_at=self.job.created_at)  # a restore reuses ids
        same_job.filter(status=JobStatus.PARKED).update(status=JobStatus.WAITING)
        same_job.filter(status__in=UNDER_WAY).update(attempts=ONE_ATTEMPT_FEWER)

    def _wait_for_memory(self) -> None:
        self.check()
        self._say_if_waiting(True)

    def _say_if_waiting(self, waits: bool) -> None:
        if bool(self.job.waits_for_memory) != waits:
            self.job.waits_for_memory = waits
            self._held().update(waits_for_memory=waits)

    def _row(self) -> QuerySet[AnyJob]:
        return type(self.job)._base_manager.filter(pk=self.job.pk)

    def _held(self) -> QuerySet[AnyJob]:
        return self._row().filter(lease=self.job.lease)

    def _renew_until(self, finished: threading.Event) -> None:
        while not finished.wait(LEASE_TIME.total_seconds() / RENEWALS_PER_LEASE):
            try:
                self._lost = not self._held().update(due_at=Now() + LEASE_TIME)
                self.met_outage &= self._lost
            except Error as error:
                self.met_outage = True
                logger.warning("Could not renew the lease on %s: %s", self.job.pk, error)
            finally:
                connection.close()  # this thread's own


def claim(model: type[AnyJob], job_id: int, queue: str | None = None) -> Lease[AnyJob] | None:
    """Takes the job if it is waiting, and in that queue.

    A message may outlive a restore, after which its id can be that of another queue's job.
    """
    row = model._base_manager.filter(pk=job_id)
    if queue:
        row = row.filter(queue=queue)
    with transaction.atomic():
        won = row.filter(status=JobStatus.WAITING).update(
            status=JobStatus.RUNNING,
            lease=uuid4(),
            host=socket.gethostname(),
            waits_for_memory=None,
            attempts=F("attempts") + 1,
            due_at=Now() + LEASE_TIME,
        )
        return Lease(row.get()) if won else None


def work_on(
    model: type[AnyJob],
    job_id: int,
    work: Callable[[Lease[AnyJob]], None],
    queue: str | None = None,
) -> None:
    """Do a waiting job within its space. `work` stores its results inside `lease.finishing()`."""
    lease = claim(model, job_id, queue)
    if lease is None:
        return
    started = time.monotonic()
    try:
        with within(lease.job.space_id), lease.renewed(), lease.with_memory():
            work(lease)
    except Exception as raised:
        error = as_game_error(raised) or raised
        outcome = _outcome_of(error, lease)
        note(lease.job, outcome, time.monotonic() - started, error if error.args else None)
        _once_the_database_answers(partial(_release, lease, outcome, error))
    except BaseException:  # the worker is being stopped
        note(lease.job, JobOutcome.RETURNED, time.monotonic() - started)
        connection.close()  # the signal may have come in the middle of a query
        with suppress(Error):
            lease.hand_back()
        raise
    else:
        note(
            lease.job,
            JobOutcome.DONE if lease.is_done else JobOutcome.RETURNED,
            time.monotonic() - started,
        )


def _outcome_of(error: Exception, lease: Lease[AnyJob]) -> JobOutcome:
    if isinstance(error, LeaseLostError):
        return JobOutcome.POSTPONED if lease.met_outage else JobOutcome.LOST
    if isinstance(error, BetterElsewhereError | NotInstalledError | UnavailableError):
        return JobOutcome.RETURNED
    if isinstance(error, NotEnoughMemoryError):
        return JobOutcome.RETURNED if error.needed_mb <= _largest_budget_mb() else JobOutcome.PARKED
    if isinstance(error, GameError) and lease.job.attempts >= MOST_ATTEMPTS_AT_A_GAME_ERROR:
        return JobOutcome.PARKED
    if is_outage(error):
        return JobOutcome.POSTPONED
    return JobOutcome.PARKED if lease.is_last_attempt else JobOutcome.FAILED


def _release(lease: Lease[AnyJob], outcome: JobOutcome, error: Exception) -> None:
    if isinstance(error, SandboxError):
        sandbox.needs_check.set()
    if isinstance(error, NotEnoughMemoryError):
        if outcome == JobOutcome.PARKED:
            lease.park_as_too_large(error)
        else:
            lease.ask_for_memory(error.needed_mb)
    elif outcome == JobOutcome.RETURNED:
        lease.hand_back()
    elif outcome == JobOutcome.POSTPONED:
        lease.postpone(describe(error))
    elif outcome != JobOutcome.LOST:
        lease.fail(describe(error), for_good=outcome == JobOutcome.PARKED)


def _largest_budget_mb() -> int:
    return max([memory.budget_mb(), *(host.bot_memory_mb for host in Host.objects.working())])


def _once_the_database_answers(write: Callable[[], None]) -> None:
    """Retries the write through an outage. Giving up would cost the job an attempt."""
    while True:
        try:
            return write()
        except Error as error:
            if not is_outage(error):
                raise
            connection.close()
            time.sleep(RECONNECT_SECONDS)
