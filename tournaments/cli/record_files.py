"""Reading and writing a file of game records, with the annotations that its lines may carry."""

import gzip
import os
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Self

import msgspec

from engine import record_lines
from engine.record_lines import RecordFileError, is_gzipped
from engine.records import GameRecord, RecordError, decode_record, verify_lines
from engine.replay import Annotation
from tournaments.cli.terminal import refuse

ALL_LINES = range(1, sys.maxsize)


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


def span_of(lines: str | None) -> range:
    """The numbers that --lines asks for, or exit."""
    if lines is None:
        return ALL_LINES
    match = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", lines)
    if not match or not 1 <= (first := int(match[1])) <= (last := int(match[2] or first)):
        refuse(f"--lines takes a line or a range from 1, such as 7 or 1-50, not {lines!r}.")
    return range(first, last + 1)


def numbered_lines(file: Path, span: range = ALL_LINES) -> Iterator[tuple[int, str]]:
    """The lines that should each hold a game, with their numbers from 1."""
    with reading():
        for number, line in record_lines.numbered_lines(file):
            if number >= span.stop:
                return
            if number in span:
                yield number, line


def lines_of(file: Path) -> Iterator[str]:
    with reading():
        yield from record_lines.lines_of(file)


@contextmanager
def reading() -> Iterator[None]:
    """Refuse a file that cannot be read to its end."""
    try:
        yield
    except RecordFileError as error:
        refuse(str(error))


def write_chunks(file: Path, chunks: Iterable[bytes]) -> None:
    """Write a plain or gzipped file, or refuse."""
    with writing(file), gzip.open(file, "wb") if is_gzipped(file) else file.open("wb") as output:
        output.writelines(chunks)


def require_writable(file: Path) -> None:
    """Refuse before long work, and not after it, if the file cannot be written. It stays as is."""
    with writing(file):
        is_new = not os.path.lexists(file)
        file.open("ab").close()
        if is_new:
            file.unlink()


@contextmanager
def writing(file: Path) -> Iterator[None]:
    """Turn any error from the system into a refusal that names the file."""
    try:
        yield
    except OSError as error:
        refuse(f"Cannot write {str(file)!r}: {error.strerror}.")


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
