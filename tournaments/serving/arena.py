"""`arena serve` and `arena worker`."""

import shutil
import socket
import sys

import httpx
from django.conf import settings
from django.db import connection
from filelock import FileLock, Timeout

from tournaments.serving import services
from tournaments.serving.first_start import create_first_admin, prepare_database
from tournaments.serving.health import database_problem, redis_problem
from tournaments.serving.supervisor import Supervisor

START_SECONDS = 120


class CannotStartError(Exception):
    """The message names the cause and the cure."""


def serve(host: str, port: int, matches_at_once: int | None) -> None:
    with _own_data_folder(), _listen(host, port) as listener, Supervisor() as supervisor:
        if settings.PRIVATE_REDIS:
            _start_private_redis(supervisor)
        _require_database_and_redis()
        prepare_database()
        create_first_admin()
        connection.close()
        supervisor.start(
            services.web(listener), services.scheduler(), *services.workers(matches_at_once)
        )
        local_url = _local_url(listener)
        if not supervisor.run_until(lambda: _is_healthy(local_url), START_SECONDS):
            raise CannotStartError("The web server did not start. Its own words are above.")
        url = settings.PUBLIC_URL or local_url
        print(f"Monkey Arena is running at {url}/ (Ctrl-C stops it)", flush=True)
        supervisor.run()
    print("Monkey Arena has stopped.", file=sys.stderr)


def work(matches_at_once: int | None) -> None:
    _require_database_and_redis()
    connection.close()
    with Supervisor() as supervisor:
        supervisor.start(*services.workers(matches_at_once))
        print("Workers are starting (Ctrl-C stops them)", flush=True)
        supervisor.run()


def _own_data_folder() -> FileLock:
    lock = FileLock(settings.DATA_FOLDER.path / "serve.lock", mode=0o600, blocking=False)
    try:
        with lock:
            return lock
    except Timeout:
        raise CannotStartError(
            f"Another arena is running on {settings.DATA_FOLDER.path}. "
            "Stop it, or set ARENA_DATA to another folder."
        ) from None


def _listen(host: str, port: int) -> socket.socket:
    """Bound here, so that a taken port is known at once and survives a restart of the server."""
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
    return str(httpx.URL(scheme="http", host=host, port=port))


def _start_private_redis(supervisor: Supervisor) -> None:
    if not shutil.which("redis-server"):
        raise CannotStartError("Redis is missing. Install redis-server, or set REDIS_URL.")
    supervisor.start(services.private_redis(settings.DATA_FOLDER))
    if not supervisor.run_until(lambda: not redis_problem(), START_SECONDS):
        raise CannotStartError(f"Redis did not start. See {settings.DATA_FOLDER.path}/redis.log.")


def _require_database_and_redis() -> None:
    if problem := database_problem():
        raise CannotStartError(f"{problem}\nCheck DATABASE_URL.")
    if problem := redis_problem():
        raise CannotStartError(f"{problem}\nCheck REDIS_URL.")


def _is_healthy(url: str) -> bool:
    try:
        response = httpx.get(f"{url}/healthz", headers={"Host": "localhost"}, trust_env=False)
    except httpx.TransportError:
        return False
    return response.is_success
