"""The file: a zip with a manifest, and for each table one JSON array a row."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import msgspec

FORMAT = 1
MANIFEST = "monkey-arena-backup.json"
# What zipfile and msgspec raise, between them, for bytes that have been cut or changed.
DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, ValueError)


class BackupError(Exception):
    """A backup cannot be made or restored. The message names the cause and the cure."""


class TableEntry(msgspec.Struct, frozen=True):
    columns: list[str]
    rows: int


class Manifest(msgspec.Struct, frozen=True):
    format: int
    release: str
    made_at: datetime
    migrations: list[tuple[str, str]]
    tables: dict[str, TableEntry]

    @property
    def rows(self) -> int:
        return sum(table.rows for table in self.tables.values())


class _Header(msgspec.Struct):
    format: int


def member(table: str) -> str:
    return f"tables/{table}.jsonl"


def is_backup(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    except DAMAGE:
        return False


@contextmanager
def open_verified(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Open a backup and check it.

    It reads the whole file once, since a zip's checksums are checked only at each member's end.
    """
    try:
        file = path.open("rb")
    except OSError as error:
        raise BackupError(f"Cannot read {path}: {error.strerror}.") from None
    with file:
        try:
            archive = ZipFile(file)
            manifest = _read_manifest(archive)
            for name, table in manifest.tables.items():
                with archive.open(member(name)) as lines:
                    if sum(1 for _ in lines) != table.rows:
                        raise ValueError(f"rows of {name} are missing")
        except DAMAGE as error:
            raise BackupError(
                f"{path} is damaged, or is no backup of an arena ({error}). Use another copy."
            ) from None
        yield archive, manifest


def _read_manifest(archive: ZipFile) -> Manifest:
    text = archive.read(MANIFEST)
    # Check the format's number first, as another format may have other fields.
    if msgspec.json.decode(text, type=_Header).format != FORMAT:
        raise BackupError("This backup is in a newer format. Install the release that made it.")
    return msgspec.json.decode(text, type=Manifest)
