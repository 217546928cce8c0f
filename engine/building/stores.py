"""Where builds are kept, so that each is made once."""

import os
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Protocol
from uuid import uuid4

import msgspec

from engine.sandbox.script import ScriptResult

MOST_KEPT = 100


class Store(Protocol):
    def get(self, key: str) -> ScriptResult | None: ...

    def put(self, key: str, outcome: ScriptResult) -> None: ...


def pack(outcome: ScriptResult) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(outcome), 1)


def unpack(packed: bytes) -> ScriptResult:
    return msgspec.msgpack.decode(zlib.decompress(packed), type=ScriptResult)


class FolderStore:
    """A cache of the latest builds. If it cannot be read or written, programs are built again."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, key: str) -> ScriptResult | None:
        with suppress(OSError, zlib.error, msgspec.DecodeError):
            outcome = unpack((self._folder / key).read_bytes())
            (self._folder / key).touch()
            return outcome
        return None

    def put(self, key: str, outcome: ScriptResult) -> None:
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft = self._folder / uuid4().hex
            draft.write_bytes(pack(outcome))
            draft.replace(self._folder / key)
            by_age = sorted(self._folder.iterdir(), key=lambda path: path.stat().st_mtime)
            for path in by_age[:-MOST_KEPT]:
                path.unlink()


def users_cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "monkey-arena"


def users_own_store() -> FolderStore:
    """Where builds are kept on an author's machine."""
    return FolderStore(users_cache_folder() / "builds")
