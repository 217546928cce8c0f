"""Making a backup, while the arena goes on."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from io import BufferedWriter
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
from django.db import connection
from django.utils import timezone

from tournaments.backup import archive
from tournaments.backup.archive import BackupError, Manifest, TableEntry
from tournaments.backup.tables import DatabaseTable, tables_after
from tournaments.storage.migrating import applied_migrations, require_an_arena

# Whoever held a backup with these in it could act as anyone who was signed in.
SESSIONS = "django_session"
BEGIN_SNAPSHOT = {
    "sqlite": "BEGIN DEFERRED",  # Django's own transactions would take the write lock
    "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
}


def save(path: Path) -> Manifest:
    try:
        is_vacant = not path.exists() or (path.is_file() and not path.stat().st_size)
        if not is_vacant and not (path.is_file() and archive.is_backup(path)):
            raise BackupError(f"{path} exists, and is not an earlier backup. Choose another name.")
        require_an_arena()
        with _replacing(path.resolve()) as file, _snapshot():
            return _write(file)
    except OSError as error:
        raise BackupError(f"Cannot write {path}: {error.strerror}.") from None


def _write(file: IO[bytes]) -> Manifest:
    made_at, migrations = timezone.now(), applied_migrations()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as zipped:
        tables = {table.name: _write_table(zipped, table) for table in tables_after(migrations)}
        release = version("monkey-arena")
        manifest = Manifest(archive.FORMAT, release, made_at, sorted(migrations), tables)
        zipped.writestr(archive.MANIFEST, msgspec.json.encode(manifest))
    return manifest


def _write_table(zipped: ZipFile, table: DatabaseTable) -> TableEntry:
    rows = 0
    member = zipped.open(archive.member(table.name), "w", force_zip64=True)
    with BufferedWriter(member) as lines:
        for line in () if table.name == SESSIONS else table.read():
            lines.write(line)
            rows += 1
    return TableEntry(table.columns, rows)


@contextmanager
def _snapshot() -> Iterator[None]:
    """A transaction in which every read sees the database as the first did. Writers do not wait."""
    if connection.in_atomic_block:  # a restore's, which has no writer beside it
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute(BEGIN_SNAPSHOT[connection.vendor])
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write a file that only its owner can read. It gets its name once all of it is on the disk."""
    descriptor, partial = tempfile.mkstemp(".partial", f".{path.name}.", path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(partial).replace(path)
    finally:
        Path(partial).unlink(missing_ok=True)
