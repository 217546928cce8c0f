"""Bytes on their way between a client and Django: the first in memory, and the rest on disk."""

import os
import threading
from contextlib import suppress
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

IN_MEMORY_BYTES = 64 * 1024


class DiskQuota:
    """The disk space that the spools of one process share."""

    def __init__(self, folder: Path, most_bytes: int) -> None:
        self.folder = folder
        self.free_bytes = most_bytes
        self.changed = threading.Condition()


class Spool:
    """First in, first out. One thread may write while another reads."""

    def __init__(self, disk: DiskQuota) -> None:
        self._disk = disk
        self._file = self._new_file()
        self._read_to = 0
        self.size = 0

    def write(self, data: bytes) -> None:
        """Raises an OSError if it would need the disk, and the quota is used up."""
        with self._disk.changed:
            if self._disk.free_bytes <= 0 and self.size + len(data) > IN_MEMORY_BYTES:
                raise OSError("slow clients hold all the disk space that a web process has")
            self._append(data)

    def write_when_read(self, data: bytes, most_ahead: int) -> None:
        """Writes, but first waits while the reader is far behind or the quota is used up."""

        def can_go_on() -> bool:
            return not self.size or (self.size < most_ahead and self._disk.free_bytes > 0)

        with self._disk.changed:
            self._disk.changed.wait_for(can_go_on)
            if not self._file.closed:
                self._append(data)

    def read(self) -> bytes:
        """The next piece, which is empty if the reader has caught up."""
        with self._disk.changed:
            self._file.seek(self._read_to)
            data = self._file.read(IN_MEMORY_BYTES)
            self._read_to += len(data)
            if data and self._read_to == self.size:
                self.close()
                self._file = self._new_file()
            return data

    def as_file(self) -> IO[bytes]:
        self._file.seek(0)
        return self._file

    def close(self) -> None:
        with self._disk.changed:
            self._resize(0)
            self._read_to = 0
            self._disk.changed.notify_all()
            with suppress(OSError):  # it tries again what a full disk has refused
                self._file.close()

    def _new_file(self) -> IO[bytes]:
        return SpooledTemporaryFile(IN_MEMORY_BYTES, dir=str(self._disk.folder))

    def _append(self, data: bytes) -> None:
        self._file.seek(0, os.SEEK_END)
        self._file.write(data)
        self._file.flush()
        self._resize(self.size + len(data))

    def _resize(self, size: int) -> None:
        self._disk.free_bytes -= max(size, IN_MEMORY_BYTES) - max(self.size, IN_MEMORY_BYTES)
        self.size = size
