"""The memory that each job on this host holds or waits for, as all its workers see it.

A job has a file in the budget's folder, which it keeps locked. The kernel frees the lock of a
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


class ShareSize(NamedTuple):
    held_mb: int
    wanted_mb: int  # while it waits to start


def may_start(sizes: list[ShareSize], place: int, budget_mb: int) -> bool:
    """Whether the job at `place`, among all in their order of arrival, gets what it wants now.

    It may pass one that waits only while that one is kept waiting by still older ones anyway.
    So small jobs go on beside a long match, and a large job gets its turn.
    """
    held_mb = 0
    for older in sizes[:place]:
        if older.wanted_mb and held_mb + older.wanted_mb <= budget_mb:
            return False
        held_mb += older.held_mb
    return sum(size.held_mb for size in sizes) + sizes[place].wanted_mb <= budget_mb


class Budget:
    def __init__(self, folder: Path, total_mb: int) -> None:
        self.folder = folder
        self.total_mb = total_mb

    @contextmanager
    def request(self, wanted_mb: int) -> Iterator["Share"]:
        """Joins the queue for memory. Leaving the block frees all that the share holds."""
        with self.locked():
            path = self.folder / f"{time.time_ns():020}-{uuid4().hex}"
            file = os.open(path, os.O_CREAT | os.O_WRONLY, 0o600)
            fcntl.flock(file, fcntl.LOCK_EX)
        try:
            yield Share(self, path.name, file, wanted_mb)
        finally:
            path.unlink(missing_ok=True)
            os.close(file)

    @contextmanager
    def locked(self) -> Iterator[dict[str, ShareSize]]:
        """Each share's size by name, oldest first. No other process changes one in the block."""
        self.folder.mkdir(mode=0o700, exist_ok=True)
        folder = os.open(self.folder, os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)
            yield dict(self._read())
        finally:
            os.close(folder)

    def _read(self) -> Iterator[tuple[str, ShareSize]]:
        for path in sorted(self.folder.iterdir()):
            with suppress(FileNotFoundError), path.open() as file:  # its job has just ended
                try:
                    fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                except BlockingIOError:
                    yield path.name, ShareSize(*map(int, file.read().split() or (0, 0)))
                else:
                    path.unlink()


class Share:
    def __init__(self, budget: Budget, name: str, file: int, wanted_mb: int) -> None:
        self.held_mb = 0
        self._budget = budget
        self._name = name
        self._file = file
        self._wanted_mb = wanted_mb

    def try_to_start(self) -> bool:
        with self._budget.locked() as sizes:
            sizes[self._name] = waiting = ShareSize(0, self._wanted_mb)
            place = list(sizes).index(self._name)
            starts = may_start(list(sizes.values()), place, self._budget.total_mb)
            self._write(ShareSize(self._wanted_mb, 0) if starts else waiting)
        return starts

    def try_to_hold(self, megabytes: int) -> bool:
        """Change what a running job holds. It goes before those that wait."""
        with self._budget.locked() as sizes:
            sizes[self._name] = size = ShareSize(megabytes, 0)
            fits = sum(each.held_mb for each in sizes.values()) <= self._budget.total_mb
            if not fits and megabytes > self.held_mb:
                return False
            self._write(size)
        return True

    def _write(self, size: ShareSize) -> None:
        os.pwrite(self._file, b"%10d %10d" % size, 0)
        self.held_mb = size.held_mb
