"""Restoring a backup. It is one transaction, so a failure at any point changes nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from filelock import Timeout

from tournaments import migrating
from tournaments.backup import archive
from tournaments.backup.archive import BackupError, Manifest
from tournaments.backup.tables import Table, tables_after

FILLED_BY_MIGRATING = {"django_migrations", "django_content_type", "auth_permission"}


def restore(path: Path, *, replace: bool = False) -> Manifest:
    with archive.open_verified(path) as (zipped, manifest), _unused(), migrating.alone():
        tables = _tables_of(manifest)
        # SQLite changes tables inside a transaction only if its checks were off before it began.
        with connection.constraint_checks_disabled(), transaction.atomic():
            _drop_tables(replace)
            _create_tables(set(manifest.migrations))
            _load(zipped, tables)
            migrating.migrate()
        return manifest


def _tables_of(manifest: Manifest) -> list[Table]:
    migrations = set(manifest.migrations)
    if migrations <= migrating.known_migrations():
        tables = tables_after(migrations)
        columns = {name: table.columns for name, table in manifest.tables.items()}
        if columns == {table.name: table.columns for table in tables}:
            return tables
    raise BackupError(
        f"This backup has tables that this release does not know. "
        f"Install the release that made it ({manifest.release}), or a newer one."
    )


@contextmanager
def _unused() -> Iterator[None]:
    """A running arena would write what it remembers of the old data into the new."""
    in_use = BackupError(
        f"An arena is running on {migrating.database_name()}. Stop it and its workers, restore, "
        "and start them again; or restore into another ARENA_DATA or DATABASE_URL."
    )
    if connection.vendor == "sqlite":
        try:
            held = settings.DATA_FOLDER.serving_lock().acquire()
        except Timeout:
            raise in_use from None
        with held:
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
            "AND application_name = current_setting('application_name') AND pid != pg_backend_pid()"
        )
        if cursor.fetchone():
            raise in_use
    yield


def _drop_tables(replace: bool) -> None:
    """They are found by name, as they may be those of a newer release."""
    apps = {app for app, _ in migrating.applied_migrations()}
    prefixes = tuple(f"{app}_" for app in [*apps, "django"])
    names = [name for name in connection.introspection.table_names() if name.startswith(prefixes)]
    cascade = "" if connection.vendor == "sqlite" else " CASCADE"
    with connection.cursor() as cursor:
        for name in names:
            table = connection.ops.quote_name(name)
            if not replace and name not in FILLED_BY_MIGRATING:
                cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
                if cursor.fetchall():
                    raise BackupError(
                        f"There is an arena in {migrating.database_name()} already. To erase it "
                        "for the backup's, add --replace; `arena backup` can save it first."
                    )
            cursor.execute(f"DROP TABLE {table}{cascade}")


def _create_tables(migrations: migrating.Migrations) -> None:
    """As they were when the backup was made."""
    executor = MigrationExecutor(connection)
    newest = executor.loader.graph.leaf_nodes()
    plan = executor.migration_plan(newest, clean_start=True)
    then = [(step, back) for step, back in plan if (step.app_label, step.name) in migrations]
    executor.migrate(newest, then)


def _load(zipped: ZipFile, tables: list[Table]) -> None:
    """In any order, since foreign keys are checked only at the end."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")  # adding a column has undone this
    for table in tables:
        try:
            with zipped.open(archive.member(table.name)) as lines:
                table.write(lines)
        except (DatabaseError, ValidationError, ValueError) as error:
            raise BackupError(
                f"{connection.display_name} refused a row of {table.name}, "
                f"so nothing was changed: {error}"
            ) from None
    connection.check_constraints()
    with connection.cursor() as cursor:
        for sql in connection.ops.sequence_reset_sql(no_style(), [each.model for each in tables]):
            cursor.execute(sql)
