"""The lines of a plain or gzipped file of game records."""

import gzip
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

MAX_LINE_LENGTH = 20_000_000  # enough for a long game with every seat's notes and logs
TOURNAMENT_LINE = re.compile(r'\s*\{\s*"type"')  # a downloaded tournament has these between games


class RecordFileError(Exception):
    """A file cannot be read to its end. The message says why."""


class BrokenGzipError(RecordFileError):
    """A gzipped file is damaged, or stops short."""


def is_gzipped(file: Path) -> bool:
    return file.suffix.lower() == ".gz"


def numbered_lines(file: Path) -> Iterator[tuple[int, str]]:
    """The lines that should each hold a game, with their numbers from 1."""
    for number, line in enumerate(lines_of(file), 1):
        if line.strip() and not TOURNAMENT_LINE.match(line):
            yield number, line


def lines_of(file: Path) -> Iterator[str]:
    """Every line, one at a time. An overlong one is refused."""
    open_file = gzip.open if is_gzipped(file) else open
    try:
        with open_file(file, "rt", encoding="utf-8-sig", errors="surrogateescape") as text:
            for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_LENGTH + 1), ""), 1):
                if len(line) > MAX_LINE_LENGTH:
                    raise RecordFileError(
                        f"Line {number} has over {MAX_LINE_LENGTH:,} characters, too many for a "
                        "record."
                    )
                yield line
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise BrokenGzipError(f"{str(file)!r} is not a whole gzip file: {error}.") from error
    except OSError as error:
        raise RecordFileError(f"Cannot read {str(file)!r}: {error.strerror}.") from error
