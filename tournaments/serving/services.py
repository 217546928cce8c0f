"""The processes that make up an arena."""

import socket
from collections.abc import Sequence
from functools import partial

from django.conf import settings

from engine.referee.affinity import default_matches_at_once
from tournaments.configuration.data_folder import DataFolder
from tournaments.jobs import memory
from tournaments.jobs.queues import CHORES, MATCH_QUEUES, Queue
from tournaments.serving import celery_process, preloading, reporter
from tournaments.serving.process_state import report_ready
from tournaments.serving.supervisor import CommandService, ForkedService

FEWEST_WEB_PROCESSES, MOST_WEB_PROCESSES = 2, 4  # between these, one for each core


def private_redis(data: DataFolder) -> CommandService:
    """A Redis with no port, which saves nothing: the database can replace all that it holds."""
    options = ["--port", "0", "--unixsocket", data.redis_socket.name, "--unixsocketperm", "600"]
    options += ["--save", "", "--dbfilename", "unused.rdb", "--logfile", "redis.log"]
    return CommandService(
        "Redis", ["redis-server", *options, "--loglevel", "warning"], folder=data.path
    )


def web(listener: socket.socket) -> list[ForkedService]:
    """Loads the site once, and returns its processes. A host with only workers never loads it."""
    from tournaments.serving.web.limits import WebLimits
    from tournaments.serving.web.server import WebServer
    from tournaments.wsgi import application

    preloading.load_pages()

    def serve() -> None:
        server = WebServer(application, WebLimits(), settings.DATA_FOLDER.path)
        report_ready()  # connections wait on the listener meanwhile
        server.run_on(listener)

    count = min(max(default_matches_at_once(), FEWEST_WEB_PROCESSES), MOST_WEB_PROCESSES)
    return [
        ForkedService(f"Web server {number}", "arena-web", serve) for number in range(1, count + 1)
    ]


def scheduler() -> ForkedService:
    return ForkedService("The scheduler", "arena-scheduler", celery_process.schedule)


def mailers() -> list[ForkedService]:
    """The mailer, if there is a mail server."""
    if not settings.SENDS_MAIL:
        return []
    from tournaments.serving.mailer import keep_mailing

    return [ForkedService("The mailer", "arena-mailer", keep_mailing)]


def workers(matches_at_once: int | None) -> list[ForkedService]:
    preloading.load_tasks()
    preloading.load_sandbox()
    matches_at_once = matches_at_once or min(
        default_matches_at_once(), memory.most_matches_at_once()
    )
    memory.plan_for(matches_at_once)
    report = partial(reporter.keep_reporting, matches_at_once)
    return [
        ForkedService("The reporter", "arena-reporter", report),
        _worker("chores", [CHORES], processes=2),
        _worker("checks", [Queue.CHECKS], processes=2),
        _worker("tables", [Queue.TABLES], settings.TABLES_AT_ONCE),
        _worker("matches", MATCH_QUEUES, matches_at_once),
    ]


def _worker(name: str, queues: Sequence[str], processes: int) -> ForkedService:
    work = partial(celery_process.work, name, queues, processes)
    return ForkedService(f"The worker for {name}", f"arena-{name}", work)
