"""Celery's two kinds of process."""

import logging
import os
import warnings
from collections.abc import Sequence
from importlib import import_module

from celery.exceptions import CPendingDeprecationWarning
from celery.signals import task_postrun

from tournaments.celery import app
from tournaments.jobs.hosts import THIS_HOST
from tournaments.jobs.leases import LEASE_TIME
from tournaments.jobs.queues import CHORES
from tournaments.jobs.routing import own_lane
from tournaments.jobs.sandbox import wait_for_sandbox


def load_tasks() -> None:
    """Before the processes are forked, so that none has to."""
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's checks would load the whole site
    app.loader.import_default_modules()
    import_module("celery.apps.worker")


def schedule() -> None:
    app.Beat(quiet=True, loglevel="WARNING").run()


def work(name: str, queues: Sequence[str], processes: int) -> None:
    # Bots do not share a worker's rights, and messages are JSON, never pickles.
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    warnings.filterwarnings("ignore", category=CPendingDeprecationWarning)  # at each reconnection
    # It warns of each message that arrives as the worker stops, and puts it back.
    logging.getLogger("kombu.transport.virtual").setLevel(logging.ERROR)
    # A process that freezes inside a transaction would hold its locks against all other hosts.
    idle_ms = int(LEASE_TIME.total_seconds() * 1000)
    os.environ.setdefault("PGOPTIONS", f"-c idle_in_transaction_session_timeout={idle_ms}")
    lanes = [CHORES]
    if CHORES not in queues:
        wait_for_sandbox()
        task_postrun.connect(lambda **_: wait_for_sandbox(), weak=False)
        # Within a queue, a host first does what others cannot.
        lanes = [lane for queue in queues for lane in (own_lane(queue, THIS_HOST), str(queue))]
    app.Worker(
        hostname=f"{name}@%h",
        queues=lanes,
        concurrency=processes,
        quiet=True,
        loglevel="WARNING",
        without_heartbeat=True,
        without_gossip=True,
        without_mingle=True,
    ).start()
