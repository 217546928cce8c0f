"""A file that gathers the games of many matches, over any number of downloads.

The file itself says what it has, so there is nothing beside it to lose or to fall out of step.
"""

import gzip
import hashlib
import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from itertools import islice
from pathlib import Path
from typing import IO, Annotated

import msgspec
from filelock import FileLock, Timeout

from arena_game.contract import MOST_SEATS
from engine.building.stores import users_cache_folder
from engine.record_lines import BrokenGzipError, RecordFileError, is_gzipped, lines_of
from tournaments.cli.record_files import reading, writing
from tournaments.cli.terminal import refuse

LINE_START = '{"match":'
COMPRESSION = 5  # gzip's default takes several times as long, for little gain
MOST_DEALS = 1_000_000


class GameKey(msgspec.Struct):
    """Which game a line holds. The time tells apart two arenas' matches of the same number."""

    match: int
    finished_at: str
    deal: Annotated[int, msgspec.Meta(ge=0, lt=MOST_DEALS)]
    leg: Annotated[int, msgspec.Meta(ge=0, lt=MOST_SEATS)]


_decode_key = msgspec.json.Decoder(GameKey).decode


def _key_of(line: str | bytes) -> GameKey | None:
    try:
        return _decode_key(line)
    except (msgspec.MsgspecError, UnicodeError, RecursionError):
        return None


def is_collection(path: Path) -> bool:
    with suppress(OSError, RecordFileError):
        return path.is_file() and any(map(_key_of, islice(lines_of(path), 1)))
    return False


class GameCollection:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.games = 0
        self._held = defaultdict[tuple[int, str], int](int)  # a bit for each game of a match
        self._lacks_line_end = False

    def games_of(self, match: int, finished_at: str) -> int:
        return self._held.get((match, finished_at), 0).bit_count()

    def add(self, lines: Iterable[bytes]) -> None:
        """Append the games that it lacks: all of them, or none if anything goes wrong."""
        with writing(self.path), self.path.open("ab") as file:
            size = file.tell()
            try:
                with file, self._packing(file) as output:
                    output.write(b"\n" * self._lacks_line_end)
                    output.writelines(line for line in lines if self._is_new(line))
            except BaseException:
                os.truncate(self.path, size)
                raise
        self._lacks_line_end = False

    def read(self) -> None:
        """Note what the file has. Drop the half line that a killed download may have left."""
        whole_lines, is_torn = 0, False
        with reading():
            try:
                for line in lines_of(self.path):
                    self._lacks_line_end = not line.endswith("\n")
                    if key := _key_of(line):
                        self._note(key)
                    elif self._lacks_line_end and LINE_START.startswith(line[: len(LINE_START)]):
                        is_torn = True
                        break
                    elif line.strip():
                        refuse(
                            f"Line {whole_lines + 1} of {str(self.path)!r} is not from a download "
                            "of many matches, so nothing was added. Choose another --output."
                        )
                    whole_lines += 1
            except BrokenGzipError as error:
                if not (is_torn := isinstance(error.__cause__, EOFError)):
                    raise
            if is_torn:
                self._keep_only(whole_lines)

    def _is_new(self, line: bytes) -> bool:
        if not (key := _key_of(line)):
            refuse("The download broke off, or is not from an arena. Run the command again.")
        return self._note(key)

    def _note(self, key: GameKey) -> bool:
        """Count a game, and say whether it is new."""
        match, bit = (key.match, key.finished_at), 1 << (key.deal * MOST_SEATS + key.leg)
        if is_new := not self._held[match] & bit:
            self._held[match] |= bit
            self.games += 1
        return is_new

    def _keep_only(self, count: int) -> None:
        path = self.path.resolve()
        with writing(path), tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            with draft.open("wb") as file, self._packing(file) as output:
                lines = islice(lines_of(self.path), count)
                output.writelines(line.encode(errors="surrogateescape") for line in lines)
            shutil.copymode(path, draft)
            draft.replace(path)
        self._lacks_line_end = False

    def _packing(self, file: IO[bytes]) -> AbstractContextManager[IO[bytes] | gzip.GzipFile]:
        """Gzip allows one packed part after another."""
        if is_gzipped(self.path):
            return gzip.GzipFile("", "wb", COMPRESSION, file)
        return nullcontext(file)


@contextmanager
def collecting(path: Path) -> Iterator[GameCollection]:
    """Open the file for one download. A second one at the same time is refused."""
    name = hashlib.sha256(os.fsencode(os.path.normcase(path.resolve()))).hexdigest()
    folder = users_cache_folder() / "locks"
    lock = FileLock(folder / name, blocking=False)
    with writing(folder):
        try:
            lock.acquire()
        except Timeout:
            refuse(f"Another download is writing to {str(path)!r}. Wait for it to end.")
    try:
        collection = GameCollection(path)
        if path.exists():
            collection.read()
        yield collection
    finally:
        lock.release()
