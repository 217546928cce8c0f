"""The file of kept results. Several commands may use it at once, and any may be killed."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from engine.results.keys import Key

BUSY_SECONDS = 30
TABLES = """
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS results (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        terms TEXT, bots TEXT, seed BLOB, start INTEGER, stop INTEGER, data BLOB
    );
    CREATE INDEX IF NOT EXISTS by_key ON results (terms, bots, seed, stop);
    CREATE TABLE IF NOT EXISTS notes (name TEXT PRIMARY KEY, text TEXT);
"""
SAME_KEY = "terms = ? AND bots = ? AND seed = ?"


class StoreError(Exception):
    """The file cannot be read or written. The message names it, and gives the cause."""


class Row(NamedTuple):
    number: int  # a later row has a higher one
    key: Key
    deals: range
    data: bytes


class Store:
    """Results by key and deals. With no path, they last only until it is closed."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        with self._explaining():
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(path or ":memory:", BUSY_SECONDS)
            try:
                self._db.executescript(TABLES)
                with self._db:  # fails now if it is read-only, before any game is played
                    self._db.execute("DELETE FROM notes WHERE 0")
            except sqlite3.Error:
                self._db.close()
                raise

    def close(self) -> None:
        self._db.close()

    def add(self, key: Key, deals: range, data: bytes) -> bool:
        """Keep the results of these deals at once, unless any of them is there already."""
        ends = deals.start, deals.stop
        with self._explaining(), self._db:
            added = self._db.execute(
                "INSERT INTO results (terms, bots, seed, start, stop, data) SELECT ?, ?, ?, ?, ?, ?"
                f" WHERE NOT EXISTS (SELECT 1 FROM results WHERE {SAME_KEY}"
                " AND stop > ? AND start < ?)",
                (*_columns(key), *ends, data, *_columns(key), *ends),
            )
        return added.rowcount == 1

    def rows(self, key: Key) -> list[Row]:
        """The results under a key, in order of their deals."""
        return self._select(f"{SAME_KEY} ORDER BY stop", *_columns(key))

    def rows_on(self, terms: str, after: int = 0) -> list[Row]:
        """The results of any bots on these terms, that were added after the row of that number."""
        # With the plus, SQLite goes by the number, and so reads only the new rows.
        return self._select("+terms = ? AND number > ? ORDER BY number", terms, after)

    def forget(self, keys: Iterable[Key]) -> None:
        with self._explaining(), self._db:
            self._db.executemany(f"DELETE FROM results WHERE {SAME_KEY}", map(_columns, keys))

    def remember(self, name: str, text: str | None) -> None:
        """Keep a note, such as the seed of unfinished work. None removes it."""
        with self._explaining(), self._db:
            self._db.execute("DELETE FROM notes WHERE name = ?", (name,))
            if text is not None:
                self._db.execute("INSERT INTO notes VALUES (?, ?)", (name, text))

    def recall(self, name: str) -> str | None:
        with self._explaining():
            found = self._db.execute("SELECT text FROM notes WHERE name = ?", (name,)).fetchall()
        return str(found[0][0]) if found else None

    def _select(self, condition: str, *values: object) -> list[Row]:
        with self._explaining():
            found = self._db.execute(f"SELECT * FROM results WHERE {condition}", values).fetchall()
        return [
            Row(number, Key(terms, tuple(bots.split()), seed), range(start, stop), data)
            for number, terms, bots, seed, start, stop, data in found
        ]

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise StoreError(f"Results cannot be kept in {str(self.path)!r}: {cause}.") from error


def _columns(key: Key) -> tuple[str, str, bytes]:
    return key.terms, " ".join(key.bots), key.seed
