"""Runs Celery's scheduler and its workers."""

import logging
import warnings
from collections.abc import Sequence
from typing import Any

from celery.exceptions import CPendingDeprecationWarning
from celery.signals import beat_init, task_postrun, worker_ready

from engine.sandbox import SandboxError
from tournaments.celery import app
from tournaments.jobs.hosts import THIS_HOST
from tournaments.jobs.leases import LEASE_TIME
from tournaments.jobs.queues import CHORES
from tournaments.jobs.routing import own_lane
from tournaments.jobs.sandbox import needs_check, sandbox, wait_for_sandbox
from tournaments.postgresql import end_idle_transactions
from tournaments.serving.pool import Autoscaler, Consumer
from tournaments.serving.process_state import report_ready

FIRST_POLL_SECONDS = 0.2  # a worker that cannot read its queues has failed by then


def schedule() -> None:
    beat_init.connect(lambda **_: report_ready(), weak=False)
    app.Beat(quiet=True, loglevel="WARNING").run()


def work(name: str, queues: Sequence[str], processes: int) -> None:
    # Bots do not share a worker's rights, and messages are JSON, never pickles.
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    # It warns of each message that arrives as the worker stops, and puts it back.
    logging.getLogger("kombu.transport.virtual").setLevel(logging.ERROR)
    # A process that freezes inside a transaction would hold its locks against all other hosts.
    end_idle_transactions(after=LEASE_TIME)
    lanes = [CHORES]
    if CHORES not in queues:
        if needs_check.is_set():
            _wait_for_first_sandbox()
        task_postrun.connect(lambda **_: wait_for_sandbox(), weak=False)
        # Within a queue, a host first does what others cannot.
        lanes = [lane for queue in queues for lane in (own_lane(queue, THIS_HOST), str(queue))]
    worker_ready.connect(_once_consuming)
    app.Worker(
        hostname=f"{name}@%h",
        queues=lanes,
        concurrency=processes,
        autoscale=(processes, processes if CHORES in queues else 0),  # chores never pause
        autoscaler_cls=Autoscaler,
        consumer_cls=Consumer,
        quiet=True,
        loglevel="WARNING",
        without_heartbeat=True,
        without_gossip=True,
        without_mingle=True,
    ).start()


def _wait_for_first_sandbox() -> None:
    """Waits until the sandbox works, and counts as ready meanwhile: the site shows the cure."""
    try:
        sandbox().check()
    except SandboxError:
        report_ready()
        wait_for_sandbox()
    needs_check.clear()


def _once_consuming(sender: Any, **_: object) -> None:
    # It would be shown at each reconnection. Celery turns it on as it starts, so this comes after.
    warnings.filterwarnings("ignore", category=CPendingDeprecationWarning)
    sender.timer.call_after(FIRST_POLL_SECONDS, report_ready)
