"""Pausing the arena, so that a restore has the database to itself.

The restore holds a lock that every host watches. A host that sees it stops its processes, and
starts new ones when the lock is free. The restore does not rely on that: it replaces the tables
only when no other connection is left, so no work can go on with the old data. Behind a pooler, only
connections with a transaction open can be told apart and closed.
"""

import fcntl
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from django.db import OperationalError, connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from tournaments.backup.archive import BackupError
from tournaments.storage import migrating

ADVISORY_LOCK = int.from_bytes(b"restore")
PATIENCE_SECONDS = 20  # a host's processes have 10 to stop in
RETRY_SECONDS = 0.2
OTHER_CONNECTIONS = """
FROM pg_stat_activity WHERE datname = current_database() AND pid != pg_backend_pid()
AND application_name = current_setting('application_name')
"""


def is_restoring() -> bool:
    if connection.vendor == "postgresql":
        return not _ask(f"SELECT pg_try_advisory_xact_lock_shared({ADVISORY_LOCK})")
    try:
        with _folder_locked(fcntl.LOCK_SH | fcntl.LOCK_NB):
            return False
    except BlockingIOError:
        return True


def tables_made_at() -> datetime:
    """When the tables were created.

    Every restore changes it, so a host can notice a restore that happened while it was cut off.
    """
    first = MigrationRecorder(connection).migration_qs.earliest("pk")
    return first.applied  # type: ignore[no-any-return]


def mark_tables_as_new() -> None:
    MigrationRecorder(connection).migration_qs.update(applied=timezone.now())


@contextmanager
def sole_transaction() -> Iterator[None]:
    """A transaction with no other connection to the database. The arena is paused around it."""
    # SQLite changes tables inside a transaction only if its checks were off before it began.
    if connection.vendor == "sqlite":
        with _sqlite_to_itself(), connection.constraint_checks_disabled(), transaction.atomic():
            yield
    else:
        with _postgresql_to_itself():
            yield


@contextmanager
def _sqlite_to_itself() -> Iterator[None]:
    connection.close()  # or it would keep an earlier restore waiting
    with _folder_locked(fcntl.LOCK_EX), migrating.setup_lock():
        if not _in_time(_shut_others_out):
            raise BackupError(
                f"Another program has {migrating.database_name()} open, so nothing was changed. "
                "Let it finish or close it, and restore again."
            )
        try:
            yield
        finally:
            connection.close()


def _shut_others_out() -> bool:
    """Take SQLite's exclusive lock.

    SQLite grants it only when no other connection is open, and holds it until this one closes.
    """
    try:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA busy_timeout = 0")
            cursor.execute("PRAGMA locking_mode = EXCLUSIVE")
            cursor.execute("BEGIN EXCLUSIVE")
            cursor.execute("COMMIT")
    except OperationalError:
        connection.close()
        return False
    return True


@contextmanager
def _folder_locked(how: int) -> Iterator[None]:
    """Lock the data folder. Unlike a lock file, it has the right owner whoever restores."""
    folder = os.open(Path(connection.settings_dict["NAME"]).parent, os.O_RDONLY)
    try:
        fcntl.flock(folder, how)
        yield
    finally:
        os.close(folder)


@contextmanager
def _postgresql_to_itself() -> Iterator[None]:
    """Take the lock, wait for other connections to close, and close any that remain.

    Those of a host that is frozen or gone could stay open for hours.
    """
    cut_off = f"SELECT count(pg_terminate_backend(pid)) {OTHER_CONNECTIONS}"
    if connection.is_pooled():  # type: ignore[attr-defined]
        cut_off += "AND state != 'idle'"  # those are the pooler's, and this process may get one
    with migrating.advisory_lock(ADVISORY_LOCK), migrating.setup_lock():
        if not _in_time(lambda: not _ask(f"SELECT count(*) {OTHER_CONNECTIONS}")):
            _ask(cut_off)
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(f"SET LOCAL lock_timeout = '{PATIENCE_SECONDS}s'")
            for table in migrating.table_names():
                cursor.execute(f"LOCK TABLE {connection.ops.quote_name(table)}")
            _ask(cut_off)  # whoever connects from now on can read only what the restore leaves
            yield


def _in_time(succeeds: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not succeeds():
        if time.monotonic() > deadline:
            return False
        time.sleep(RETRY_SECONDS)
    return True


def _ask(question: str) -> object:
    with connection.cursor() as cursor:
        cursor.execute(question)
        return cursor.fetchone()[0]
