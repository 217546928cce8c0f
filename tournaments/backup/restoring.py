"""Restoring a backup. It is one transaction, so a failure at any point changes nothing."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models.functions import Now
from django.utils import timezone

from tournaments.backup import archive, credentials
from tournaments.backup.archive import BackupError, Manifest
from tournaments.backup.pausing import mark_tables_as_new, sole_transaction
from tournaments.backup.saving import save
from tournaments.backup.tables import DatabaseTable, empty, reset_sequences, tables_after
from tournaments.jobs.leases import ONE_ATTEMPT_FEWER
from tournaments.jobs.models import Host, JobStatus, job_models
from tournaments.notices.models import Notice
from tournaments.players.models import Player
from tournaments.spaces.current import everywhere
from tournaments.storage import migrating

FILLED_BY_MIGRATING = {
    "django_migrations",
    "django_content_type",
    "auth_permission",
    "spaces_space",
}


@dataclass(frozen=True)
class Restored:
    manifest: Manifest
    replaced: Path | None  # the backup of what the database held before
    kept_credentials: bool  # False if those of the replaced arena could not be read
    locked: int  # accounts that came back, and wait for staff
    has_staff: bool


@everywhere()
def restore(path: Path, *, replace: bool = False, save_first: bool = True) -> Restored:
    """Restore a backup. All checks that can be made come before a running arena is paused."""
    with archive.open_verified(path) as (zipped, manifest):
        tables = _tables_of(manifest)
        if not replace:
            _require_empty()
        with sole_transaction():
            if not replace:
                _require_empty()  # again, now that nobody else can write
            replaced = _save_replaced() if save_first and _holds_an_arena() else None
            try:
                present = _present_credentials()
                if not _emptied(tables, set(manifest.migrations)):
                    _drop_tables()
                    _create_tables(set(manifest.migrations))
                _load(zipped, tables)
                with connection.execute_wrapper(_check_before_altering):
                    migrating.migrate()
                _forget_workers()
                Notice._base_manager.exclude(mail_at=None).update(mail_at=None)  # may have gone
                if present:
                    credentials.keep(present, manifest.made_at)
            except BaseException:
                if replaced:
                    replaced.unlink()
                raise
            locked, has_staff = Player.objects.restored().count(), Player.objects.staff().exists()
    return Restored(manifest, replaced, present is not None, locked, has_staff)


def _present_credentials() -> credentials.Credentials | None:
    """Read the present credentials.

    None if their tables are damaged, so that the restore goes on.
    """
    try:
        with transaction.atomic():
            return credentials.read()
    except DatabaseError:
        return None


def _tables_of(manifest: Manifest) -> list[DatabaseTable]:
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


def _holds_an_arena() -> bool:
    with connection.cursor() as cursor:
        for name in set(migrating.table_names()) - FILLED_BY_MIGRATING:
            cursor.execute(f"SELECT 1 FROM {connection.ops.quote_name(name)} LIMIT 1")
            if cursor.fetchall():
                return True
    return False


def _require_empty() -> None:
    if _holds_an_arena():
        raise BackupError(
            f"There is an arena in {migrating.database_name()} already. To put the backup's in "
            "its place, add --replace. What it holds now is then saved first, as another backup."
        )


def _save_replaced() -> Path:
    name = f"replaced-{timezone.now():%Y-%m-%d-%H%M%S-%f}.backup"
    path: Path = settings.DATA_FOLDER.path / name
    try:
        save(path)
    except (BackupError, migrating.SchemaError, DatabaseError) as error:
        raise BackupError(
            f"Nothing was changed, as the arena that is there now could not be saved. "
            f"{str(error).rstrip('.')}. To erase it unsaved, add --no-save."
        ) from None
    return path


def _emptied(tables: list[DatabaseTable], migrations: migrating.Migrations) -> bool:
    """Empty the tables if they are the backup's own, and undamaged.

    To make them anew would keep the arena paused for seconds more.
    """
    if migrating.applied_migrations() != migrations:
        return False
    try:
        with transaction.atomic():
            empty(tables)
    except DatabaseError:
        return False
    mark_tables_as_new()
    return True


def _drop_tables() -> None:
    cascade = "" if connection.vendor == "sqlite" else " CASCADE"
    with connection.cursor() as cursor:
        for name in migrating.table_names():
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(name)}{cascade}")


def _create_tables(migrations: migrating.Migrations) -> None:
    """Create the tables as they were when the backup was made."""
    executor = MigrationExecutor(connection)
    newest = executor.loader.graph.leaf_nodes()
    plan = executor.migration_plan(newest, clean_start=True)
    then = [(step, back) for step, back in plan if (step.app_label, step.name) in migrations]
    executor.migrate(newest, then)


def _load(zipped: ZipFile, tables: list[DatabaseTable]) -> None:
    """Load the rows. The tables' order does not matter, as foreign keys are checked at the end."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")  # adding a column has undone this
        for name in FILLED_BY_MIGRATING & {table.name for table in tables}:
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(name)}")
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
    reset_sequences([table.model for table in tables])


def _check_before_altering(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
    """Run the deferred checks before a table is altered, as PostgreSQL alters none that has some.

    In an upgrade each migration's commit does this, but here they all share one transaction.
    """
    if connection.vendor == "postgresql" and re.search("(ALTER|DROP) TABLE|CREATE.* INDEX", sql):
        connection.check_constraints()
    return execute(sql, *rest)


def _forget_workers() -> None:
    """Clear the leases and hosts that came with the backup.

    A worker may still hold one of those leases. Hosts that are up report again.
    """
    Host.objects.all().delete()
    for model in job_models():
        model._default_manager.filter(status=JobStatus.RUNNING).update(
            status=JobStatus.WAITING, lease=None, attempts=ONE_ATTEMPT_FEWER, due_at=Now()
        )
