"""Compares the database with this release's migrations, and applies them under a lock."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from django.conf import settings
from django.core.management import call_command
from django.db import Error, connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from filelock import FileLock

Migrations = set[tuple[str, str]]  # by app and name

ADVISORY_LOCK = int.from_bytes(b"arena")


class SchemaError(Exception):
    """The message names the cause and the cure."""


def database_name() -> str:
    """The database's name for people to read, so with no password."""
    database = connection.settings_dict
    if connection.vendor == "sqlite":
        return str(database["NAME"])
    return f"the PostgreSQL database {database['NAME']} on {database['HOST'] or 'this host'}"


def applied_migrations() -> Migrations:
    return set(MigrationRecorder(connection).applied_migrations())


def known_migrations() -> Migrations:
    return set(MigrationLoader(None).disk_migrations)


def table_names() -> list[str]:
    """The arena's database tables. They are found by prefix, as a newer release may have more."""
    apps = {app for app, _ in applied_migrations()}
    prefixes = tuple(f"{app}_" for app in [*apps, "django"])
    return [name for name in connection.introspection.table_names() if name.startswith(prefixes)]


def require_not_newer() -> None:
    if applied_migrations() - known_migrations():
        raise SchemaError(
            f"A newer release has migrated {database_name()}: install that release on this host."
        )


def require_an_arena() -> None:
    if not applied_migrations():
        raise SchemaError(
            f"There is no arena in {database_name()}: "
            "check DATABASE_URL and ARENA_DATA, or start `arena serve` on it first."
        )
    require_not_newer()


def require_up_to_date() -> None:
    require_an_arena()
    if known_migrations() - applied_migrations():
        raise SchemaError(
            f"This release has yet to migrate {database_name()}: "
            "start its `arena serve` first, or run `arena manage migrate`."
        )


def migrate() -> None:
    """Applies the migrations. The caller holds `setup_lock()`."""
    require_not_newer()
    call_command("migrate", verbosity=0)


@contextmanager
def setup_lock() -> Iterator[None]:
    """Holds the lock that lets one process at a time set the database up."""
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_FOLDER.path / "migrate.lock", mode=0o600):
            yield
    else:
        with advisory_lock(ADVISORY_LOCK):
            yield


@contextmanager
def advisory_lock(key: int) -> Iterator[None]:
    """Hold a lock in a transaction of a second connection.

    Unlike a session's lock, that one ends with this process even behind a pooler.
    """
    if not connection.in_atomic_block:
        connection.close()  # a restore that has the lock would wait for it
    holder = connection.copy()
    holder.settings_dict["OPTIONS"]["application_name"] = "monkey-arena-lock"
    with closing(holder), holder.cursor() as cursor:
        cursor.execute("BEGIN")
        cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [key])
        try:
            yield
        finally:
            with suppress(Error):  # closing would free it too, but only a moment later
                cursor.execute("ROLLBACK")
