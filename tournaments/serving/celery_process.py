"""Celery's two kinds of process."""

import logging
import os
import warnings
from collections.abc import Sequence
from importlib import import_module
from itertools import count
from typing import Any

from celery.exceptions import CPendingDeprecationWarning
from celery.signals import beat_init, task_postrun, worker_before_create_process, worker_ready

from engine.sandbox import SandboxError
from tournaments.celery import app
from tournaments.jobs.hosts import THIS_HOST
from tournaments.jobs.leases import LEASE_TIME
from tournaments.jobs.queues import CHORES
from tournaments.jobs.routing import own_lane
from tournaments.jobs.sandbox import in_doubt, sandbox, wait_for_sandbox
from tournaments.serving.forking import keep_memory_shared
from tournaments.serving.vitals import say_process_lost, say_ready

FIRST_POLL_SECONDS = 0.2  # a worker that cannot read its queues has failed by then


def load_tasks() -> None:
    """Before the processes are forked, so that none has to."""
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's checks would load the whole site
    app.loader.import_default_modules()
    import_module("celery.apps.worker")


def schedule() -> None:
    beat_init.connect(lambda **_: say_ready(), weak=False)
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
        _wait_for_first_sandbox()
        task_postrun.connect(lambda **_: wait_for_sandbox(), weak=False)
        # Within a queue, a host first does what others cannot.
        lanes = [lane for queue in queues for lane in (own_lane(queue, THIS_HOST), str(queue))]
    _report_to_supervisor(processes)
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


def _wait_for_first_sandbox() -> None:
    """A host with no sandbox still serves its site, which tells staff the cure."""
    try:
        sandbox().check()
    except SandboxError:
        say_ready()
        wait_for_sandbox()
    in_doubt.clear()


def _report_to_supervisor(processes: int) -> None:
    forks = count(1)

    def before_fork(**_: object) -> None:
        keep_memory_shared()
        if next(forks) > processes:
            say_process_lost("Its processes end unexpectedly, as when the host is out of memory")

    def once_consuming(sender: Any, **_: object) -> None:
        sender.timer.call_after(FIRST_POLL_SECONDS, say_ready)

    worker_before_create_process.connect(before_fork, weak=False)
    worker_ready.connect(once_consuming, weak=False)
