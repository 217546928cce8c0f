"""The folder that holds an arena's state when nothing else is configured."""

import os
import secrets
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from filelock import FileLock

LONGEST_SOCKET_PATH = 107


@dataclass(frozen=True)
class DataFolder:
    path: Path

    @classmethod
    def from_environment(cls) -> "DataFolder":
        return cls(Path(os.environ.get("ARENA_DATA") or "arena-data").expanduser().resolve())

    @property
    def database(self) -> Path:
        return self.path / "arena.sqlite3"

    @cached_property
    def redis_socket(self) -> Path:
        socket = self.path / "redis.sock"
        if len(bytes(socket)) <= LONGEST_SOCKET_PATH or not self.path.is_dir():
            return socket
        # The kernel refuses a longer address, so reach a deep folder through a descriptor.
        return Path(f"/proc/self/fd/{os.open(self.path, os.O_PATH)}") / socket.name

    @property
    def secret_key(self) -> str:
        """The stored key. Until `prepare` it is empty, and Django then refuses to sign."""
        return self._key_file.read_text().strip() if self._key_file.exists() else ""

    def serving_lock(self) -> FileLock:
        """The lock of the one arena that runs on this folder. It raises Timeout, never waits."""
        return FileLock(self.path / "serve.lock", mode=0o600, blocking=False)

    def prepare(self, *, with_database: bool = True) -> None:
        """Create the folder and the secret key, readable by this user only."""
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(self.path / "prepare.lock", mode=0o600):
            # SQLite gives its journal files the database's mode, in a folder of any mode.
            for private in [self._key_file, self.database] if with_database else [self._key_file]:
                if not private.exists():
                    private.touch(mode=0o600)
            if not self.secret_key:
                self._key_file.write_text(secrets.token_urlsafe(50))

    @property
    def _key_file(self) -> Path:
        return self.path / "secret-key"
