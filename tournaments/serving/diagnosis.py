"""What `arena doctor` looks at."""

import os
import platform
import shutil
from dataclasses import dataclass

from django.conf import settings
from django.db import connection

from engine.games import GAMES
from engine.programs import Program
from engine.referee import Contender, Limits, play_match
from engine.sandbox import SandboxError
from tournaments.jobs.sandbox import sandbox
from tournaments.serving.health import database_problem, redis_problem

LEAST_FREE_BYTES = 500 * 2**20
VERSION_PROBE = b"import sys; sys.exit(sys.version.split()[0])"


@dataclass(frozen=True)
class Finding:
    name: str
    ok: bool
    detail: str
    cure: str = ""


def diagnose() -> list[Finding]:
    return [_host(), *_sandbox(), _data_folder(), _database(), _redis()]


def _host() -> Finding:
    system = f"{platform.system()} {platform.release()} on {platform.machine()}"
    if not shutil.which("setpriv"):
        return Finding("host", False, f"{system} has no setpriv.", "Use Linux, with util-linux.")
    return Finding("host", True, f"{system}, {os.cpu_count()} cores")


def _sandbox() -> list[Finding]:
    try:
        sandbox().check()
    except SandboxError as error:
        return [Finding("sandbox", False, error.problem, error.cure)]
    return [
        Finding("sandbox", True, "It starts, and runs a program."),
        Finding("languages", True, f"Python {_python_version()}"),
    ]


def _python_version() -> str:
    """Of the Python that bots get, which need not be this one."""
    probe = Contender("probe", Program({"main.py": VERSION_PROBE}, "main.py"))
    result = play_match(
        next(iter(GAMES.values())),
        [probe, probe],
        deals=1,
        seed=bytes(32),
        limits=Limits(),
        launcher=sandbox(),
        stop_at_first_fault=True,
    )
    return max(bot.log for bot in result.bots).strip()


def _data_folder() -> Finding:
    folder = settings.DATA_FOLDER.path
    free = shutil.disk_usage(folder).free
    detail = f"{folder}, with {free / 2**30:.1f} GB free"
    if free < LEAST_FREE_BYTES:
        return Finding("data folder", False, detail, "Free some space, or move ARENA_DATA.")
    return Finding("data folder", True, detail)


def _database() -> Finding:
    if problem := database_problem():
        return Finding("database", False, problem, "Start it, or correct DATABASE_URL.")
    return Finding("database", True, f"{connection.display_name} answers.")


def _redis() -> Finding:
    problem = redis_problem()
    if not problem:
        return Finding("redis", True, "It answers.")
    if not settings.PRIVATE_REDIS:
        return Finding("redis", False, problem, "Start it, or correct REDIS_URL.")
    if not shutil.which("redis-server"):
        return Finding("redis", False, "It is not installed.", "Run: apt install redis-server")
    return Finding("redis", True, "It is installed; `arena serve` starts its own.")
