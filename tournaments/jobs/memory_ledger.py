"""The memory that each job on this host holds or waits for, shared between worker processes.

A job has a file in the ledger's folder, which it keeps locked. The kernel frees the lock of a
process that dies, and the next reader removes its file. Names sort by the time of arrival.
"""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4


class Entry(NamedTuple):
    held_mb: int
    wanted_mb: int  # while it waits to start


def may_start(entries: list[Entry], place: int, budget_mb: int) -> bool:
    """Whether the entry at `place`, among all in their order of arrival, gets what it wants now.

    It may pass one that waits only while that one is kept waiting by still older ones anyway.
    So small jobs go on beside a long match, and a large job gets its turn.
    """
    held_mb = 0
    for older in entries[:place]:
        if older.wanted_mb and held_mb + older.wanted_mb <= budget_mb:
            return False
        held_mb += older.held_mb
    return sum(entry.held_mb for entry in entries) + entries[place].wanted_mb <= budget_mb


class Ledger:
    def __init__(self, folder: Path, budget_mb: int) -> None:
        self.folder = folder
        self.budget_mb = budget_mb

    @contextmanager
    def account(self, wanted_mb: int) -> Iterator["Account"]:
        """A place in the queue for memory. Leaving the block frees all that it holds."""
        with self.locked():
            path = self.folder / f"{time.time_ns():020}-{uuid4().hex}"
            file = os.open(path, os.O_CREAT | os.O_WRONLY, 0o600)
            fcntl.flock(file, fcntl.LOCK_EX)
        try:
            account = Account(self, path.name, file, wanted_mb)
            yield account
        finally:
            path.unlink(missing_ok=True)
            os.close(file)

    @contextmanager
    def locked(self) -> Iterator[dict[str, Entry]]:
        """The entries by name, oldest first. No other process changes one during the block."""
        self.folder.mkdir(mode=0o700, exist_ok=True)
        folder = os.open(self.folder, os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)
            yield dict(self._read())
        finally:
            os.close(folder)

    def _read(self) -> Iterator[tuple[str, Entry]]:
        for path in sorted(self.folder.iterdir()):
            with suppress(FileNotFoundError), path.open() as file:  # its job has just ended
                try:
                    fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                except BlockingIOError:
                    yield path.name, Entry(*map(int, file.read().split() or (0, 0)))
                else:
                    path.unlink()


class Account:
    def __init__(self, ledger: Ledger, name: str, file: int, wanted_mb: int) -> None:
        self.held_mb = 0
        self._ledger = ledger
        self._name = name
        self._file = file
        self._wanted_mb = wanted_mb

    def try_to_start(self) -> bool:
        with self._ledger.locked() as entries:
            entries[self._name] = waiting = Entry(0, self._wanted_mb)
            place = list(entries).index(self._name)
            starts = may_start(list(entries.values()), place, self._ledger.budget_mb)
            self._write(Entry(self._wanted_mb, 0) if starts else waiting)
        return starts

    def try_to_hold(self, megabytes: int) -> bool:
        """Change what a running job holds. It goes before those that wait."""
        with self._ledger.locked() as entries:
            entries[self._name] = entry = Entry(megabytes, 0)
            fits = sum(each.held_mb for each in entries.values()) <= self._ledger.budget_mb
            if not fits and megabytes > self.held_mb:
                return False
            self._write(entry)
        return True

    def _write(self, entry: Entry) -> None:
        os.pwrite(self._file, b"%10d %10d" % entry, 0)
        self.held_mb = entry.held_mb
