"""`arena serve` and `arena worker`."""

import logging
import math
import shutil
import socket
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from django.conf import settings
from django.db import DatabaseError
from filelock import FileLock, Timeout

from engine.sandbox import HostError
from tournaments.jobs.sandbox import sandbox
from tournaments.serving import restore_watcher, services
from tournaments.serving.first_start import prepare_database
from tournaments.serving.forking import Fork
from tournaments.serving.health import database_problem, redis_problem
from tournaments.serving.process_state import ProcessState, services_down
from tournaments.serving.supervisor import Service, Supervisor
from tournaments.storage.migrating import SchemaError, require_up_to_date

logger = logging.getLogger(__name__)

START_SECONDS = 120


class CannotStartError(Exception):
    """The message names the cause and the cure."""


def serve(host: str, port: int, matches_at_once: int | None) -> None:
    with _data_folder_lock(), _listen(host, port) as listener, Supervisor() as supervisor:
        if settings.PRIVATE_REDIS:
            _start_private_redis(supervisor)
        _require_redis()
        all_services: list[Service] = [
            *services.web(listener),
            services.scheduler(),
            *services.mailers(),
            *services.workers(matches_at_once),
        ]
        _run(supervisor, prepare_database, all_services, partial(_announce, supervisor, listener))
    print("Monkey Arena has stopped.", file=sys.stderr)


def work(matches_at_once: int | None) -> None:
    def check() -> None:
        require_up_to_date()
        _require_redis()

    def announce() -> None:
        print("Workers are starting (Ctrl-C stops them)", flush=True)
        _wait_until_ready(supervisor)

    with Supervisor() as supervisor:
        _run(supervisor, check, services.workers(matches_at_once), announce)


def _run(
    supervisor: Supervisor,
    prepare: Callable[[], None],
    all_services: Sequence[Service],
    announce: Callable[[], None],
) -> None:
    """Runs the services, and starts them anew after each restore so that none keeps old data."""
    for name in settings.UNKNOWN_VARIABLES:
        logger.warning("%s is no setting, and has no effect. docs/settings.md lists them.", name)
    try:
        sandbox()  # once for all the workers, which are forks of this process
    except HostError as error:
        raise CannotStartError(error) from None
    must_wait = restore_watcher.is_under_way()
    while True:
        if must_wait:
            logger.warning("This host is paused until `arena restore` has ended.")
            supervisor.run_until(restore_watcher.is_over, math.inf)
        watcher = _prepare_and_watch(prepare)
        with supervisor.until_paused(watcher, *all_services):
            announce()
            supervisor.run()
        must_wait = True


def _announce(supervisor: Supervisor, listener: socket.socket) -> None:
    _wait_until_ready(supervisor)
    url = settings.PUBLIC_URL or _local_url(listener)
    print(f"Monkey Arena is running at {url}/ (Ctrl-C stops it)", flush=True)


def _wait_until_ready(supervisor: Supervisor) -> None:
    def is_ready() -> bool:
        for child in supervisor.children:
            if child.is_crashing:
                cause = _one_line(child.last_crash)
                raise CannotStartError(f"{child.service.name} crashes as it starts. {cause}.")
        return supervisor.is_ready

    if not supervisor.run_until(is_ready, START_SECONDS):
        raise CannotStartError(f"Gave up after {START_SECONDS} seconds. {services_down.read()}")


def _data_folder_lock() -> FileLock:
    lock: FileLock = settings.DATA_FOLDER.serving_lock()
    try:
        with lock:
            return lock
    except Timeout:
        raise CannotStartError(
            f"Another arena is running on {settings.DATA_FOLDER.path}. "
            "Stop it, or set ARENA_DATA to another folder."
        ) from None


def _listen(host: str, port: int) -> socket.socket:
    """Binds the port, so that a taken one is known at once and it outlives each web process."""
    if host not in ("127.0.0.1", "::1", "localhost") and not settings.PUBLIC_URL:
        raise CannotStartError(
            "To serve other machines, set ARENA_PUBLIC_URL to the address that people will type, "
            f"such as http://{socket.gethostname()}:{port}"
        )
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise CannotStartError(f"{error.strerror}. Choose another --port or --host.") from None


def _local_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _start_private_redis(supervisor: Supervisor) -> None:
    if not shutil.which("redis-server"):
        raise CannotStartError("Redis is missing. Install redis-server, or set REDIS_URL.")
    supervisor.start(services.private_redis(settings.DATA_FOLDER))
    if not supervisor.run_until(lambda: not redis_problem(), START_SECONDS):
        raise CannotStartError(f"Redis did not start. See {settings.DATA_FOLDER.path}/redis.log.")


def _prepare_and_watch(prepare: Callable[[], None]) -> Service:
    """Prepares the database, and returns the service that watches it for a restore."""
    if problem := database_problem():
        raise CannotStartError(f"{_one_line(problem)}. Check DATABASE_URL.")
    _run_in_a_fork(prepare)
    with _database_errors_explained():
        return restore_watcher.service()


def _run_in_a_fork(prepare: Callable[[], None]) -> None:
    """Calls `prepare` in a child process.

    Migrations leave memory full of gaps. Each later fork would fill them, and so copy them.
    """
    state = ProcessState()

    def run() -> None:
        try:
            with _database_errors_explained():
                prepare()
        except CannotStartError as error:
            state.fatal_error.write(str(error))

    fork = Fork("arena-migrate", run, state)
    fork.wait()
    if fork.poll() or state.fatal_error.read():
        raise CannotStartError(state.fatal_error.read() or "Setting up the database was cut short.")


@contextmanager
def _database_errors_explained() -> Iterator[None]:
    try:
        yield
    except SchemaError as error:
        raise CannotStartError(error) from None
    except DatabaseError as error:
        raise CannotStartError(
            f"The database cannot be set up: {_one_line(str(error))}. "
            "Check that the user of DATABASE_URL owns it, and that its disk has room."
        ) from None


def _require_redis() -> None:
    if problem := redis_problem():
        raise CannotStartError(f"{_one_line(problem)}. Check REDIS_URL.")


def _one_line(words: str) -> str:
    return " ".join(words.split()).rstrip(".")
