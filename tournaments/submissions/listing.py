"""A version's files, as numbered lines for its page."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.safestring import SafeString, mark_safe
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound

from engine.languages import languages

# For one page, whatever its files.
MOST_BYTES = 200_000
MOST_LINES = 5_000
MOST_BYTES_COLOURED = 30_000  # highlighting is slow, and slower on text made to be so


@dataclass(frozen=True)
class File:
    number: int  # names it in links. A version's files never change, so neither does this.
    path: str
    size: int
    is_text: bool
    lines: list[SafeString] | None  # none if this page does not show it
    is_cut: bool = False


def listing(packed: bytes, language: str, first: str) -> list[File]:
    """Every file, from `first` on. That one may be cut; another is shown whole if there is room."""
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        return list(_files(archive, language, first))


def _files(archive: zipfile.ZipFile, language: str, first: str) -> Iterator[File]:
    numbers = {path: number for number, path in enumerate(sorted(archive.namelist()), 1)}
    bytes_left, lines_left, colour_left = MOST_BYTES, MOST_LINES, MOST_BYTES_COLOURED
    for path in sorted(numbers, key=lambda path: (path != first, not _is_code(language, path))):
        with archive.open(path) as file:  # to unpack all of a model's weights would take seconds
            head, size = file.read(MOST_BYTES), archive.getinfo(path).file_size
        is_text = b"\0" not in head
        start = _start(head, bytes_left, lines_left)
        is_cut = len(start) < size
        if not is_text or (is_cut and path != first):
            yield File(numbers[path], path, size, is_text, lines=None)
            continue
        coloured = _is_code(language, path) and len(start) <= colour_left
        lines = _lines(start, language if coloured else "text")
        yield File(numbers[path], path, size, is_text, lines, is_cut)
        bytes_left -= len(start)
        lines_left -= len(lines)
        colour_left -= len(start) if coloured else 0


def _is_code(language: str, path: str) -> bool:
    known = languages().get(language)  # an operator may have removed it
    return bool(known and known.is_code(path))


def _start(content: bytes, most_bytes: int, most_lines: int) -> bytes:
    return b"".join(content[:most_bytes].splitlines(keepends=True)[:most_lines])


def _lines(content: bytes, language: str) -> list[SafeString]:
    try:
        lexer = get_lexer_by_name(language, stripnl=False)  # or leading blank lines would not count
    except ClassNotFound:
        lexer = TextLexer(stripnl=False)
    text = content.decode("utf-8-sig", errors="replace")
    # Pygments escapes the text, and closes its tags at the end of each line.
    html = highlight(text, lexer, HtmlFormatter(nowrap=True)) if text else ""
    return [mark_safe(line) for line in html.split("\n")[:-1]]
