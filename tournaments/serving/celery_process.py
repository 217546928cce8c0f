"""Celery's two kinds of process."""

import os
import warnings
from collections.abc import Sequence
from importlib import import_module

from tournaments.celery import app
from tournaments.jobs.queues import CHORES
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
    if CHORES not in queues:
        wait_for_sandbox()
    app.Worker(
        hostname=f"{name}@%h",
        queues=queues,
        concurrency=processes,
        quiet=True,
        loglevel="WARNING",
        without_heartbeat=True,
        without_gossip=True,
        without_mingle=True,
    ).start()
