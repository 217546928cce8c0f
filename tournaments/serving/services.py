"""The processes that make up an arena."""

import os
import socket
import sys
from collections.abc import Sequence
from functools import partial

from django.conf import settings

from tournaments.data_folder import DataFolder
from tournaments.jobs.queues import CHORES, MATCH_QUEUES, Queue
from tournaments.serving import celery_process, reporter
from tournaments.serving.supervisor import Program, Routine

# -P: a file in the current folder must not stand in for a module.
PYTHON = [sys.executable, "-P", "-m"]


def private_redis(data: DataFolder) -> Program:
    """It listens on no port, and saves nothing: the database can replace all that it holds."""
    options = ["--port", "0", "--unixsocket", data.redis_socket.name, "--unixsocketperm", "600"]
    options += ["--save", "", "--dbfilename", "unused.rdb", "--logfile", "redis.log"]
    return Program("Redis", ["redis-server", *options, "--loglevel", "warning"], folder=data.path)


def web(listener: socket.socket) -> Program:
    options = ["--bind", f"fd://{listener.fileno()}"]
    options += ["--config", "python:tournaments.serving.gunicorn_settings"]
    command = [*PYTHON, "gunicorn", *options, "tournaments.wsgi"]
    return Program("The web server", command, descriptors=(listener.fileno(),))


def scheduler() -> Routine:
    return Routine("The scheduler", "arena-scheduler", celery_process.schedule)


def workers(matches_at_once: int | None) -> list[Routine]:
    celery_process.load_tasks()
    matches_at_once = matches_at_once or len(os.sched_getaffinity(0))
    report = partial(reporter.keep_reporting, matches_at_once)
    return [
        Routine("The reporter", "arena-reporter", report),
        _worker("chores", [CHORES], processes=2),
        _worker("checks", [Queue.CHECKS], processes=2),
        _worker("tables", [Queue.TABLES], settings.TABLES_AT_ONCE),
        _worker("matches", MATCH_QUEUES, matches_at_once),
    ]


def _worker(name: str, queues: Sequence[str], processes: int) -> Routine:
    work = partial(celery_process.work, name, queues, processes)
    return Routine(f"The worker for {name}", f"arena-{name}", work)
