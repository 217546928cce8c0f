"""Reading and writing a file of game records, with the annotations that its lines may carry."""

import gzip
import re
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Self, TextIO

import msgspec

from engine.records import GameRecord, RecordError, decode_record, verify_lines
from engine.replay import Annotation
from tournaments.cli.terminal import refuse

MAX_LINE_LENGTH = 20_000_000  # enough for a long game with every seat's notes and logs
TOURNAMENT_LINE = re.compile(r'\s*\{\s*"type"')  # a downloaded tournament has these between games


@dataclass(frozen=True)
class AnnotatedGame:
    record: GameRecord
    annotations: dict[int, Annotation]


@dataclass(frozen=True, slots=True)
class SpooledGame:
    """A game that waits in a temporary file. Its `record` is without chance and actions."""

    record: GameRecord
    spool: IO[bytes]
    offset: int

    @classmethod
    def of(cls, game: AnnotatedGame, spool: IO[bytes]) -> Self:
        """Write a game to the spool. Add all games before reading any."""
        offset = spool.tell()
        with writing(Path(tempfile.gettempdir())):
            spool.write(msgspec.json.encode(game) + b"\n")
            spool.flush()
        return cls(msgspec.structs.replace(game.record, chance=[], actions=[]), spool, offset)

    def read(self) -> AnnotatedGame:
        self.spool.seek(self.offset)
        return msgspec.json.decode(self.spool.readline(), type=AnnotatedGame)


class _Extras(msgspec.Struct):
    annotations: dict[int, Annotation] = {}


def numbered_lines(file: Path) -> Iterator[tuple[int, str]]:
    """The lines that should each hold a game, with their numbers from 1."""
    for number, line in enumerate(lines_of(file), 1):
        if line.strip() and not TOURNAMENT_LINE.match(line):
            yield number, line


def lines_of(file: Path) -> Iterator[str]:
    """Every line of a plain or gzipped file, one at a time. An overlong one is refused."""
    with _opened(file) as text:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_LENGTH + 1), ""), 1):
            if len(line) > MAX_LINE_LENGTH:
                refuse(
                    f"Line {number} has over {MAX_LINE_LENGTH:,} characters, too many for a record."
                )
            yield line


@contextmanager
def _opened(file: Path) -> Iterator[TextIO]:
    """Open a plain or gzipped file. One that cannot be read to its end is refused."""
    open_file = gzip.open if _is_gzipped(file) else open
    try:
        with open_file(file, "rt", encoding="utf-8-sig", errors="surrogateescape") as text:
            yield text
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        refuse(f"{str(file)!r} is not a whole gzip file: {error}.")
    except OSError as error:
        refuse(f"Cannot read {str(file)!r}: {error.strerror}.")


def write_chunks(file: Path, chunks: Iterable[bytes]) -> None:
    """Write a plain or gzipped file, or refuse."""
    with writing(file), gzip.open(file, "wb") if _is_gzipped(file) else file.open("wb") as output:
        output.writelines(chunks)


@contextmanager
def writing(file: Path) -> Iterator[None]:
    """Turn any error from the system into a refusal that names the file."""
    try:
        yield
    except OSError as error:
        refuse(f"Cannot write {str(file)!r}: {error.strerror}.")


def _is_gzipped(file: Path) -> bool:
    return file.suffix.lower() == ".gz"


def game_on_line(file: Path, number: int, line: str) -> AnnotatedGame:
    try:
        return read_game(line)
    except RecordError as error:
        refuse(f"Line {number} of {str(file)!r}: {error}")


def read_game(line: str) -> AnnotatedGame:
    """Read one game. Raises RecordError unless the line is a true record."""
    for bad in verify_lines([line]).bad:
        raise RecordError(bad.reason)
    try:
        extras = msgspec.json.decode(line, type=_Extras)
    except msgspec.ValidationError as error:
        raise RecordError(f"The annotations are malformed: {error}.") from error
    return AnnotatedGame(decode_record(line), extras.annotations)
