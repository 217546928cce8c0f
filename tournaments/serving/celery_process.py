"""One Celery process: `celery_process beat`, or `celery_process NAME PROCESSES QUEUE...`."""

import os
import sys
import warnings

from tournaments.jobs.queues import CHORES
from tournaments.startup import start_django


def main(name: str, processes: str = "", *queues: str) -> None:
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's checks would load the whole site
    os.environ["REMAP_SIGTERM"] = "SIGQUIT"  # hand a running job back, rather than wait for it
    # Bots do not share a worker's rights, and messages are JSON, never pickles.
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    start_django()
    from tournaments.celery import app
    from tournaments.jobs.sandbox import wait_for_sandbox

    if name == "beat":
        app.Beat(quiet=True, loglevel="WARNING").run()
        return
    if queues != (CHORES,):
        wait_for_sandbox()
    app.Worker(
        hostname=f"{name}@%h",
        queues=queues,
        concurrency=int(processes),
        quiet=True,
        loglevel="WARNING",
        without_heartbeat=True,
        without_gossip=True,
        without_mingle=True,
    ).start()


if __name__ == "__main__":
    main(*sys.argv[1:])
