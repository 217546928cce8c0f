"""What `arena doctor` looks at."""

import platform
import shutil
from dataclasses import dataclass

from django.conf import settings
from django.db import Error, connection

from arena_game import GAMES
from engine.building import install_line
from engine.languages import Language, languages
from engine.referee import Limits
from engine.sandbox import HostError, SandboxError
from tournaments.games import comparing
from tournaments.games.models import KnownGame
from tournaments.jobs import memory
from tournaments.jobs.sandbox import sandbox
from tournaments.jobs.toolchains import builder
from tournaments.serving.health import database_problem, redis_problem
from tournaments.sign_on.errors import ProviderError

LEAST_FREE_BYTES = 500 * 2**20
OTHER_CONNECTIONS = 50  # for the web server, checks and housekeeping


@dataclass(frozen=True)
class Finding:
    name: str
    ok: bool
    detail: str
    cure: str = ""
    missing: bool = False  # something that an arena can do without


def diagnose() -> list[Finding]:
    found = [_host(), _memory(), *_sandbox(), _data_folder(), _database(), _redis(), _games()]
    return [*found, check_sign_on()] if settings.SIGN_ON else found


def check_sign_on() -> Finding:
    from tournaments.sign_on import protocol

    issuer = settings.SIGN_ON.issuer
    try:
        protocol.discover()
    except ProviderError as error:
        cure = "Correct ARENA_OIDC_ISSUER, or let this host reach it."
        return Finding("sign-on", False, f"{issuer}: {error}", cure)
    detail = f"{issuer} answers. It must allow the redirect address {protocol.redirect_address()}"
    return Finding("sign-on", True, detail)


def _host() -> Finding:
    system = f"{platform.system()} {platform.release()} on {platform.machine()}"
    if not shutil.which("setpriv"):
        return Finding("host", False, f"{system} has no setpriv.", "Use Linux, with util-linux.")
    return Finding("host", True, f"{system}. Matches at once: {memory.matches_at_once()}.")


def _memory() -> Finding:
    host_mb, arena_mb, budget_mb = memory.host_mb(), memory.arena_mb(), memory.budget_mb()
    detail = f"{host_mb:,} MB, of which the arena needs {arena_mb:,} and bots get {budget_mb:,}."
    if arena_mb + budget_mb > host_mb:
        cure = f"Give this host {max(arena_mb + budget_mb, memory.SMALLEST_HOST_MB):,} MB or more"
        cure += ", or lower ARENA_BOT_MEMORY_MB." if settings.BOT_MEMORY_MB else "."
        return Finding("memory", False, detail, cure)
    if budget_mb < 2 * Limits().memory_mb + memory.MARGIN_MB:
        detail += (
            " That is enough for small bots, but not for two that use all of the usual limit of "
            f"{Limits().memory_mb} MB."
        )
    return Finding("memory", True, detail)


def _sandbox() -> list[Finding]:
    try:
        sandbox().check()
    except SandboxError as error:
        return [Finding("sandbox", False, error.problem, error.cure)]
    except HostError as error:
        return [Finding("sandbox", False, str(error), "Correct ARENA_PACKAGES, or unset it.")]
    return [
        Finding("sandbox", True, "It starts, and runs a program."),
        *map(_language, languages().values()),
    ]


def _language(language: Language) -> Finding:
    toolchain = builder().toolchain(language)
    found = toolchain.libraries if toolchain else {}
    lacking = [library for library in language.libraries if library.name not in found]
    packages = [*([] if toolchain else language.packages), *(each.package for each in lacking)]
    detail = f"{language.title} is not installed, or does not run in the sandbox."
    if toolchain:
        parts = [f"{language.title} {toolchain.version}"]
        parts += [f"{name} {version}" for name, version in found.items()]
        detail = ", ".join([*parts, *(f"no {library.name}" for library in lacking)])
    cure = install_line(packages) if packages else ""
    return Finding(language.slug, True, detail, cure, missing=not toolchain or bool(lacking))


def _games() -> Finding:
    try:
        known = list(KnownGame.objects.order_by("slug"))
    except Error:  # the database has a finding of its own, or no server has started yet
        known = []
    digests = {slug: game.digest for slug, game in GAMES.items()}
    if found := comparing.differences(digests, known):
        return Finding("games", False, " ".join(found), comparing.CURE)
    return Finding("games", True, ", ".join(GAMES))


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
    if (allowed := _connections_allowed()) and allowed < (needed := connections_needed()):
        detail = f"PostgreSQL allows {allowed} connections, and this host may need {needed}."
        return Finding("database", False, detail, "Raise its max_connections, or add a pooler.")
    return Finding("database", True, f"{connection.display_name} answers.")


def connections_needed() -> int:
    """By `arena serve` with its defaults. Each worker has a second, to renew its lease."""
    return OTHER_CONNECTIONS + 2 * (memory.matches_at_once() + settings.TABLES_AT_ONCE)


def _connections_allowed() -> int | None:
    """None where the arena's connections are not the server's own."""
    if connection.vendor != "postgresql" or connection.is_pooled():  # type: ignore[attr-defined]
        return None
    with connection.cursor() as cursor:
        cursor.execute("SHOW max_connections")
        return int(cursor.fetchone()[0])


def _redis() -> Finding:
    problem = redis_problem()
    if not problem:
        return Finding("redis", True, "It answers.")
    if not settings.PRIVATE_REDIS:
        return Finding("redis", False, problem, "Start it, or correct REDIS_URL.")
    if not shutil.which("redis-server"):
        return Finding("redis", False, "It is not installed.", "Run: apt install redis-server")
    return Finding("redis", True, "It is installed; `arena serve` starts its own.")
