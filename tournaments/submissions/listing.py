"""A version's files, as numbered lines for its page."""

from dataclasses import dataclass

from django.utils.safestring import SafeString, mark_safe
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound

from engine.languages import languages
from engine.programs import Program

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


def listing(program: Program, first: str) -> list[File]:
    """Every file, from `first` on. That one may be cut; another is shown whole if there is room."""
    numbers = {path: number for number, path in enumerate(sorted(program.files), 1)}
    bytes_left, lines_left, colour_left = MOST_BYTES, MOST_LINES, MOST_BYTES_COLOURED
    files = []
    for path in sorted(numbers, key=lambda path: (path != first, not _is_code(program, path))):
        content = program.files[path]
        is_text = b"\0" not in content
        start = _start(content, bytes_left, lines_left)
        is_cut = len(start) < len(content)
        if not is_text or (is_cut and path != first):
            files.append(File(numbers[path], path, len(content), is_text, lines=None))
            continue
        coloured = _is_code(program, path) and len(start) <= colour_left
        lines = _lines(start, program.language if coloured else "text")
        files.append(File(numbers[path], path, len(content), is_text, lines, is_cut))
        bytes_left -= len(start)
        lines_left -= len(lines)
        colour_left -= len(start) if coloured else 0
    return files


def _is_code(program: Program, path: str) -> bool:
    language = languages().get(program.language)  # an operator may have removed it
    return bool(language and language.is_code(path))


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
