"""The processes that make up an arena."""

import os
import socket
import sys

from tournaments.data_folder import DataFolder
from tournaments.jobs.queues import CHORES, MATCH_QUEUES, Queue
from tournaments.serving.supervisor import Service

# -P: a file in the current folder must not stand in for a module.
PYTHON = [sys.executable, "-P", "-m"]
CELERY = [*PYTHON, "tournaments.serving.celery_process"]


def private_redis(data: DataFolder) -> Service:
    """It listens on no port, and saves nothing: the database can replace all that it holds."""
    options = ["--port", "0", "--unixsocket", data.redis_socket.name, "--unixsocketperm", "600"]
    options += ["--save", "", "--dbfilename", "unused.rdb", "--logfile", "redis.log"]
    return Service("Redis", ["redis-server", *options, "--loglevel", "warning"], folder=data.path)


def web(listener: socket.socket) -> Service:
    options = ["--bind", f"fd://{listener.fileno()}", "--workers", "2", "--threads", "8"]
    options += ["--preload", "--graceful-timeout", "3", "--no-control-socket"]
    options += ["--config", "python:tournaments.serving", "--log-level", "warning"]
    command = [*PYTHON, "gunicorn", *options, "tournaments.wsgi"]
    return Service("The web server", command, descriptors=(listener.fileno(),))


def scheduler() -> Service:
    return Service("The scheduler", [*CELERY, "beat"])


def workers(matches_at_once: int | None) -> list[Service]:
    return [
        Service("The reporter of languages", [*PYTHON, "tournaments.serving.reporter"]),
        _worker("chores", [CHORES], processes=2),
        _worker("checks", [Queue.CHECKS], processes=2),
        _worker("matches", [*MATCH_QUEUES], matches_at_once or len(os.sched_getaffinity(0))),
    ]


def _worker(name: str, queues: list[str], processes: int) -> Service:
    return Service(f"The worker for {name}", [*CELERY, name, str(processes), *queues])
